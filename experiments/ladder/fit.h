// The ladder's part in the fit.
#pragma once

#include "calibration/fit/fit_model.h"

namespace slipfit::ladder {

// Two more than mu, the release and the place of rest need.
inline constexpr std::size_t kMinSamples = 5;

[[nodiscard]] FitModel fit_model();

}  // namespace slipfit::ladder
