// Comparisons of one launch with what physics allows and with what its fit predicts.
#pragma once

#include "calibration/validation/validation.h"

namespace slipfit::ladder {

// The ball's speed over the stretch where it is likeliest to beat the same body without friction.
// `fit` lends its repairs, its noise level and its push; the times are the stated ones.
[[nodiscard]] Check check_speed(const Samples& samples, const LaunchFit& fit);

// Checks LED 2 against the fit, which has not seen it, and allows for a scale that is in doubt.
void validate_launch(Validation& validation, double significance);

}  // namespace slipfit::ladder
