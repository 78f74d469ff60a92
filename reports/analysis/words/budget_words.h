// The uncertainty budget in plain words.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "calibration/core/analysis.h"

namespace slipfit {

// "Release angle" for "launch.angle".
[[nodiscard]] std::string input_title(const std::string& input);

// The input's value and its standard uncertainty, in a lab's units; empty where it has none.
[[nodiscard]] std::string input_value_text(const BudgetLine& line);
[[nodiscard]] std::string input_u_text(const BudgetLine& line);

// The one thing that would shrink the uncertainty `u` most, and how far. Empty for no budget.
[[nodiscard]] std::string budget_advice(const std::vector<BudgetLine>& budget, double u);

}  // namespace slipfit
