// The program's own documentation.
#pragma once

#include <string>
#include <vector>

#include "app/cli/command.h"

namespace slipfit::cli {

[[nodiscard]] std::string program_help(const std::vector<Command>& commands);
[[nodiscard]] std::string command_help(const Command& command);
[[nodiscard]] std::string manual_page(const std::vector<Command>& commands);
[[nodiscard]] std::string bash_completion(const std::vector<Command>& commands);

}  // namespace slipfit::cli
