#pragma once

#include <string>
#include <vector>

#include "app/cli/command.h"

namespace slipfit::cli {

// Throws OptionError, with a suggestion, if there is no such command.
[[nodiscard]] const Command& find_command(const std::vector<Command>& commands,
                                          const std::string& name);

// Hands the words after the command's name to its options. Throws OptionError.
void parse_options(const Command& command, const std::vector<std::string>& words);

}  // namespace slipfit::cli
