// Comparisons of one launch with what physics allows and with what its fit predicts.
#pragma once

#include <optional>

#include "calibration/ladder/launch_fit.h"

namespace slipfit {

// The ball's speed over the stretch where it is likeliest to beat the same body without friction.
// `fit` lends its repairs, its noise level and its push; the times are the stated ones.
[[nodiscard]] Check check_speed(const Samples& samples, const LaunchFit& fit);

struct DetachmentChecks {
  Check time;
  std::optional<Check> position;  // If the ball was seen on both sides of the moment.
  // How far mu would have to move to meet LED 2's time.
  double mu_shift = 0.0;
};

// LED 2 against a fit that has not seen it. Empty without that LED, or if the model never detaches.
[[nodiscard]] std::optional<DetachmentChecks> check_detachment(const Samples& samples,
                                                               const LaunchFit& fit, double chance);

}  // namespace slipfit
