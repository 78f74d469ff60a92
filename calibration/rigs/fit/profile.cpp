#include "calibration/rigs/fit/profile.h"

#include <algorithm>
#include <cmath>

namespace slipfit {

double profiled_u(const TrackProblem& problem, const Solution& best, const Covariance& covariance,
                  std::size_t symbol) {
  constexpr double kLinearShare = 0.03;  // Of the value: over less, any model is linear enough.
  constexpr double kReach = 3.0;
  constexpr double kMostWidening = 10.0;
  const Parameter& fitted = best.parameters[symbol];
  const double u = covariance.u(symbol);
  if (!(u > kLinearShare * std::abs(fitted.value))) return u;

  const auto shifts = covariance.matrix.col(static_cast<Eigen::Index>(symbol));
  double widest = u;
  for (const double side : {-kReach, kReach}) {
    std::vector<Parameter> start = best.parameters;
    for (std::size_t i = 0; i < start.size(); ++i) {
      start[i].value += side * shifts[static_cast<Eigen::Index>(i)] / u;
    }
    if (start[symbol].value < fitted.lower || start[symbol].value > fitted.upper) continue;
    start[symbol].fixed = true;
    const auto refit =
        problem.solve(std::move(start), problem.rows_of(best), {.max_iterations = 20});
    if (!refit) continue;
    const double sigmas = std::sqrt(std::max(refit->chi_square() - best.chi_square(), 0.0));
    widest = std::max(widest, u * std::min(kReach / sigmas, kMostWidening));
  }
  return widest;
}

}  // namespace slipfit
