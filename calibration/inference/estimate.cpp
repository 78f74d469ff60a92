#include "calibration/inference/estimate.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "calibration/inference/distributions.h"

namespace slipfit {

Estimate make_estimate(std::string symbol, std::string unit, double value, double u,
                       double degrees_of_freedom) {
  const double half_width = coverage_factor95(degrees_of_freedom) * u;
  return {std::move(symbol), std::move(unit), value, u, value - half_width, value + half_width};
}

Estimate bounded_below(Estimate estimate, double lowest) {
  const double half_width = estimate.high95 - estimate.value;
  estimate.value = std::max(estimate.value, lowest);
  estimate.low95 = std::max(estimate.low95, lowest);
  estimate.high95 = estimate.value + half_width;
  return estimate;
}

std::vector<BudgetLine> ranked_budget(std::vector<BudgetLine> lines) {
  std::erase_if(lines, [](const BudgetLine& line) { return line.contribution == 0.0; });
  double variance = 0.0;
  for (const BudgetLine& line : lines) variance += line.contribution * line.contribution;
  for (BudgetLine& line : lines) line.share = line.contribution * line.contribution / variance;
  std::ranges::stable_sort(lines, std::greater{}, &BudgetLine::share);
  return lines;
}

}  // namespace slipfit
