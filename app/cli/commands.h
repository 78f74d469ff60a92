// The program's commands. Parsing, --help, the manual page and the completion all come from them.
#pragma once

#include <CLI/CLI.hpp>
#include <memory>
#include <string>
#include <vector>

namespace slipfit::cli {

// Each one's parse() also runs it, and its footer holds its examples, one a line. They are no
// subcommands of one App, which would take an input named "track" for a command.
using Commands = std::vector<std::shared_ptr<CLI::App>>;

// `command_line` is recorded in reports.
[[nodiscard]] Commands all_commands(const std::string& command_line);

}  // namespace slipfit::cli
