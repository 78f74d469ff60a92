// Finds and measures every launch of a known ball that leads a rod along a groove.
#pragma once

#include "tracking/measure_recording.h"

namespace slipfit {

// Reads options.hints.ball, and not hints.bodies. `progress` is not empty.
[[nodiscard]] MeasuredRecording measure_groove(const VideoSource& video,
                                               const MeasureOptions& options,
                                               const MeasureProgress& progress);

}  // namespace slipfit
