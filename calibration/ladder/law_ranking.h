// The three friction laws against each other, over all launches.
#pragma once

#include <span>
#include <vector>

#include "calibration/ladder/judgement.h"

namespace slipfit {

// Best first. A launch with another fault has no say, since a law would imitate that fault; the
// ranking is empty if no launch is left.
[[nodiscard]] std::vector<Alternative> rank_laws(std::span<const Judgement* const> launches,
                                                 double chance);

}  // namespace slipfit
