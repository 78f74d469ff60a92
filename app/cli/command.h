// A command of the program, as data. The parser, --help, the manual page and the shell completion
// are all made from it.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace slipfit::cli {

struct Option {
  enum class Count { optional, required, any, at_least_one };

  std::string name;   // "--rig"; or "VIDEO" for a positional argument.
  std::string value;  // "FILE"; empty for a switch or a positional argument.
  std::string help;
  std::function<void(const std::string&)> take;  // Given each value; a switch's is empty.
  Count count = Count::optional;
  std::string letter;                // "-o".
  std::vector<std::string> choices;  // Empty: any value.
  bool takes_list = false;           // Several values may follow the one name.

  bool is_positional() const { return !name.starts_with('-'); }
  bool is_required() const { return count == Count::required || count == Count::at_least_one; }
  bool repeats() const { return count == Count::any || count == Count::at_least_one; }
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::vector<std::string> examples;
  // Runs after the options have taken their values, and returns the exit status.
  std::function<int(const std::string& command_line)> run;
};

inline constexpr const char* kProgramSummary =
    "friction coefficients, with their uncertainty, from high-speed video";

// Exit statuses.
inline constexpr int kDone = 0;  // Whatever the verdict.
inline constexpr int kBadInput = 1;
inline constexpr int kBadCommandLine = 2;

[[nodiscard]] std::vector<Command> all_commands();

}  // namespace slipfit::cli
