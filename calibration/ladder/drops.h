// Frames that are missing or repeated although the timestamps run on evenly.
#pragma once

#include <vector>

#include "calibration/ladder/launch_fit.h"

namespace slipfit {

// Those that show without a model: a step between two frames that is a whole multiple of the steps
// around it. The set-aside samples are passed over.
[[nodiscard]] std::vector<Drop> find_sharp_drops(const Samples& samples,
                                                 const std::vector<bool>& set_aside);

// Adds those that only the whole curve shows, as the ball is slow or the track noisy, and refits.
// A sound track gets one with about the probability `chance`.
[[nodiscard]] LaunchFit add_faint_drops(const Samples& samples, LaunchFit fit, double chance);

}  // namespace slipfit
