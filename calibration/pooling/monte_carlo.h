// Checks the linear uncertainty of the headline against refits with the inputs and the noise drawn
// at random (after JCGM 101).
#pragma once

#include <span>

#include "calibration/pooling/pooled_estimate.h"

namespace slipfit {

// The launches take turns, so the cost does not grow with their number.
[[nodiscard]] MonteCarloCheck check_by_monte_carlo(const JointFit& joint,
                                                   std::span<const PoolMember> members,
                                                   const PooledEstimate& pooled);

}  // namespace slipfit
