// Text for a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace slipfit {

using TerminalRows = std::vector<std::vector<std::string>>;

// Symbols by the names that the command line takes: μ becomes mu.
[[nodiscard]] std::string spelled_out(std::string_view text);

// Spelled out and wrapped, with each number on the line of its unit.
[[nodiscard]] std::string paragraph(std::string_view lead, std::string_view prose);

// Printable lines that start with `indent`, in columns one space apart.
[[nodiscard]] std::string aligned(std::string_view indent, const TerminalRows& rows);

}  // namespace slipfit
