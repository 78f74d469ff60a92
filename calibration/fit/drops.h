// Frames that are missing or repeated although the timestamps run on evenly. They are looked for
// only if the model `is_smooth`.
#pragma once

#include <vector>

#include "calibration/fit/launch_fit.h"

namespace slipfit {

// Those that show without a model: a step between two frames that is a whole multiple of the steps
// around it. Outliers are passed over.
[[nodiscard]] std::vector<Drop> find_sharp_drops(const Samples& samples,
                                                 const std::vector<bool>& is_outlier);

// Puts each drop where it fits best, adds those that only the whole curve shows, as the body is
// slow or the track noisy, and refits. A sound track gets one with about the probability
// `significance`.
[[nodiscard]] LaunchFit review_drops(const Samples& samples, LaunchFit fit, double significance);

// What the doubt about the number of frames in each drop adds to the headline's uncertainty.
[[nodiscard]] double drop_count_u(const Samples& samples, const LaunchFit& fit);

}  // namespace slipfit
