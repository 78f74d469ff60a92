#include "calibration/inference/compare.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "calibration/inference/distributions.h"
#include "calibration/inference/estimate.h"

namespace slipfit {
namespace {

// Stored results are rounded, and a rate that was read from timestamps differs in its last digits.
bool is_same_input(const BudgetLine& a, const BudgetLine& b) {
  constexpr double kTolerance = 0.05;  // Of the input's uncertainty.
  return a.belongs_to_rig && b.belongs_to_rig && a.input == b.input && a.value && b.value && a.u &&
         b.u && std::abs(*a.value - *b.value) <= kTolerance * *a.u &&
         std::abs(*a.u - *b.u) <= kTolerance * *a.u;
}

// The release, the slope and the ruler are set anew whenever a specimen is changed.
bool may_be_moved(const BudgetLine& line) {
  return line.input.starts_with("ruler.") ||
         (line.input.starts_with("launch.") && line.input != "launch.gravity");
}

// Welch-Satterthwaite backwards. Only the part that is not the rig's has few degrees of freedom,
// and none of that cancels.
VariancePart own_part(const ComparedResult& result) {
  double own_u = 0.0;
  for (const BudgetLine& line : result.budget) {
    if (!line.belongs_to_rig) own_u = std::hypot(own_u, line.contribution);
  }
  if (result.budget.empty()) own_u = result.estimate.u;
  const double degrees = result.degrees_of_freedom > 0.0 ? result.degrees_of_freedom : HUGE_VAL;
  if (degrees >= kMostDegrees || own_u == 0.0) return {own_u, kMostDegrees};
  return {own_u, degrees * std::pow(own_u / result.estimate.u, 4)};
}

// An input that is not shared adds its variance to that of the line with its name.
void add_unshared(std::vector<BudgetLine>& lines, const BudgetLine& line) {
  const auto same = std::ranges::find_if(lines, [&](const BudgetLine& other) {
    return !other.belongs_to_rig && other.input == line.input;
  });
  if (same == lines.end()) {
    lines.emplace_back(line).belongs_to_rig = false;
    return;
  }
  same->contribution = std::hypot(same->contribution, line.contribution);
  if (same->value != line.value) same->value.reset();
  same->u = std::max(same->u, line.u);
}

Verdict worse_of(Verdict a, Verdict b) {
  if (a == Verdict::inconsistent || b == Verdict::inconsistent) return Verdict::inconsistent;
  return a == b ? a : Verdict::inconclusive;
}

}  // namespace

Comparison compare_results(const ComparedResult& first, const ComparedResult& second,
                           std::optional<bool> same_rig) {
  const double independent_u = std::hypot(first.estimate.u, second.estimate.u);
  double variance = independent_u * independent_u;
  std::vector<BudgetLine> lines;
  std::vector<BudgetLine> unmatched = second.budget;
  for (BudgetLine line : first.budget) {
    const auto partner = std::ranges::find_if(unmatched, [&](const BudgetLine& other) {
      return same_rig.value_or(!may_be_moved(line)) && is_same_input(line, other);
    });
    line.contribution = -line.contribution;
    if (partner == unmatched.end()) {
      add_unshared(lines, line);
      continue;
    }
    variance += 2.0 * line.contribution * partner->contribution;
    line.contribution += partner->contribution;
    lines.push_back(std::move(line));
    unmatched.erase(partner);
  }
  for (const BudgetLine& line : unmatched) add_unshared(lines, line);

  // The sum above is a difference of large terms, which the rounding of stored results can spoil.
  double listed = 0.0;
  for (const BudgetLine& line : lines) listed += line.contribution * line.contribution;
  const double u = std::sqrt(std::max(variance, listed));
  const VariancePart parts[] = {own_part(first), own_part(second)};
  Comparison comparison{.degrees_of_freedom = effective_degrees_of_freedom(u, parts),
                        .independent_u = independent_u,
                        .budget = ranked_budget(std::move(lines)),
                        .verdict = worse_of(first.verdict, second.verdict)};
  comparison.difference =
      make_estimate(first.estimate.symbol, first.estimate.unit,
                    second.estimate.value - first.estimate.value, u, comparison.degrees_of_freedom);
  comparison.differs = comparison.difference.low95 > 0.0 || comparison.difference.high95 < 0.0;
  return comparison;
}

}  // namespace slipfit
