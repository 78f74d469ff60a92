// From what was read or tracked to the channels of a model.
#pragma once

#include <vector>

#include "calibration/rigs/fit/fit_request.h"
#include "calibration/rigs/fit/measured_track.h"

namespace slipfit {

// An input with fewer points than the model needs, such as a table of one marker, is joined with
// those that follow it.
[[nodiscard]] std::vector<ModelInput> whole_runs(const FitRequest& request,
                                                 std::vector<ModelInput> inputs);

// With what the rig says of the camera and the ruler. Throws InputError.
[[nodiscard]] MeasuredTrack measured_track(const FitRequest& request, const ModelInput& run);

}  // namespace slipfit
