// Fits a model to one track, and judges it.
#pragma once

#include "calibration/rigs/fit/fit_request.h"
#include "calibration/rigs/fit/judge_track.h"

namespace slipfit {

// Throws InputError.
[[nodiscard]] JudgedTrack analyze_track(const FitRequest& request, MeasuredTrack track);

}  // namespace slipfit
