// Fits a model other than the ladder to its tracks, pools them and gives a verdict.
#pragma once

#include <vector>

#include "calibration/analysis.h"
#include "calibration/rigs/fit/fit_request.h"
#include "calibration/rigs/fit/measured_track.h"

namespace slipfit {

// The inputs are runs on one rig. One that cannot be fitted gets a finding; if none can, this
// throws the first one's InputError.
[[nodiscard]] Analysis analyze_model(const FitRequest& request, std::vector<ModelInput> inputs);

}  // namespace slipfit
