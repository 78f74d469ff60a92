// Checks the linear uncertainty of mu against refits with the inputs and the noise drawn at random.
#pragma once

#include <optional>
#include <span>

#include "calibration/ladder/pooled_estimate.h"

namespace slipfit {

// The launches take turns, so the cost does not grow with their number. Empty if most refits fail.
[[nodiscard]] std::optional<MonteCarloCheck> check_by_monte_carlo(
    const JointFit& joint, std::span<const PoolMember> members, const PooledEstimate& mu);

}  // namespace slipfit
