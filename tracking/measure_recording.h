// From a video of any experiment to its measured launches.
#pragma once

#include <functional>
#include <vector>

#include "acquisition/video/video_source.h"
#include "base/measurement.h"
#include "tracking/evidence.h"
#include "tracking/measure_options.h"

namespace slipfit {

struct MeasuredLaunch {
  Measurement measurement;
  LaunchEvidence evidence;
};

struct MeasuredRecording {
  std::vector<MeasuredLaunch> launches;  // At least one.
  std::vector<Finding> findings;         // Of the file as a whole, VideoInfo's among them.
};

using MeasureProgress = std::function<void(double share_done)>;  // Called from any thread.

// On a line or a plane, x is to the right and y upwards, as a level camera sees them. In "px" they
// are the reference frame's x and minus its y; in "m" their origin is arbitrary. Throws InputError,
// naming the hint that would help, if there is no launch, no body or no scale.
[[nodiscard]] MeasuredRecording measure_recording(const VideoSource& video,
                                                  const MeasureOptions& options,
                                                  const MeasureProgress& progress = {});

}  // namespace slipfit
