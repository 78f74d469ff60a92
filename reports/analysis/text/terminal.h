// Tables for a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace slipfit {

using TerminalRows = std::vector<std::vector<std::string>>;

// Printable lines that start with `indent`, in columns one space apart.
[[nodiscard]] std::string aligned(std::string_view indent, const TerminalRows& rows);

}  // namespace slipfit
