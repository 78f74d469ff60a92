// Measures bodies of any shape, on a line or in a plane.
#pragma once

#include "tracking/measure_recording.h"

namespace slipfit {

// Reads options.hints.bodies, and not hints.ball. `progress` is not empty.
[[nodiscard]] MeasuredRecording measure_bodies(const VideoSource& video,
                                               const MeasureOptions& options,
                                               const MeasureProgress& progress);

}  // namespace slipfit
