#include "base/input_error.h"

#include <utility>

namespace slipfit {

InputError::InputError(std::string file, std::string cause, std::string remedy)
    : std::runtime_error(file + ": " + cause + ". " + remedy + "."),
      file_(std::move(file)),
      cause_(std::move(cause)),
      remedy_(std::move(remedy)) {}

}  // namespace slipfit
