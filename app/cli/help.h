// The program's own documentation.
#pragma once

#include <string>

#include "app/cli/commands.h"

namespace slipfit::cli {

[[nodiscard]] std::string program_help(const Commands& commands);
[[nodiscard]] std::string command_help(const CLI::App& command);
[[nodiscard]] std::string manual_page(const Commands& commands);
[[nodiscard]] std::string bash_completion(const Commands& commands);

}  // namespace slipfit::cli
