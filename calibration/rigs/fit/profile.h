// Tests a fit's linear uncertainty against the shape of its cost.
#pragma once

#include "calibration/rigs/fit/track_problem.h"
#include "calibration/solver/covariance.h"

namespace slipfit {

// A weakly determined symbol may lie in a curved valley, whose floor rises more slowly than the
// covariance says. Returns its u, widened until the refit at three times that is excluded.
[[nodiscard]] double profiled_u(const TrackProblem& problem, const Solution& best,
                                const Covariance& covariance, std::size_t symbol);

}  // namespace slipfit
