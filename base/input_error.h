#pragma once

#include <stdexcept>
#include <string>

namespace slipfit {

// An input that cannot be used. `what()` reads "FILE: CAUSE. REMEDY."; give both parts without
// their full stops, the cause in lower case and the remedy with a capital.
class InputError : public std::runtime_error {
 public:
  InputError(std::string file, std::string cause, std::string remedy);

  const std::string& file() const { return file_; }
  const std::string& cause() const { return cause_; }
  const std::string& remedy() const { return remedy_; }

 private:
  std::string file_;
  std::string cause_;
  std::string remedy_;
};

}  // namespace slipfit
