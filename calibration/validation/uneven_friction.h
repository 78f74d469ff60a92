// How uneven a launch's friction is, and how wrong that makes the model of one constant.
#pragma once

#include "calibration/validation/validation.h"

namespace slipfit {

// Evenly spaced over the way that was measured, at most 5 mm apart where that makes under 400.
[[nodiscard]] std::vector<double> profile_positions(const Samples& samples, const LaunchFit& fit);

// For a problem with a friction field: sets `validation.uneven`, and adds its check and finding.
void assess_unevenness(Validation& validation, const std::vector<Parameter>& guess);

}  // namespace slipfit
