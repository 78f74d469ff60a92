// Intervals and budgets from standard uncertainties.
#pragma once

#include <string>
#include <vector>

#include "calibration/analysis.h"

namespace slipfit {

// With Student's symmetric 95 % interval.
[[nodiscard]] Estimate make_estimate(std::string symbol, std::string unit, double value, double u,
                                     double degrees_of_freedom);

// For a quantity that cannot lie below `lowest`. The interval is cut there and keeps its reach
// upwards, so it covers every possible true value at least as often as before.
[[nodiscard]] Estimate bounded_below(Estimate estimate, double lowest);

// Sets each line's share from the contributions, drops lines that contribute nothing, and sorts.
[[nodiscard]] std::vector<BudgetLine> ranked_budget(std::vector<BudgetLine> lines);

}  // namespace slipfit
