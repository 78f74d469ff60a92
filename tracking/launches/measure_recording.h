// From a video of the ladder to its measured launches.
#pragma once

#include <functional>
#include <vector>

#include "acquisition/config/rig.h"
#include "acquisition/video/video_source.h"
#include "base/launch_track.h"
#include "tracking/evidence.h"

namespace slipfit {

struct MeasuredLaunch {
  LaunchTrack track;
  LaunchEvidence evidence;
};

struct MeasuredRecording {
  std::vector<MeasuredLaunch> launches;  // At least one.
  std::vector<Finding> findings;         // Of the file as a whole, VideoInfo's among them.
};

struct RecordingOptions {
  double frame_rate_hz = 0.0;  // The capture rate.
  RateSource rate_source = RateSource::user;
  std::function<void(double share_done)> on_progress;  // May be called from any thread.
};

// Of the rig it reads the body's sizes, the ruler's offset, the camera and the hints, and never
// the release angle, so that a measurement can be fitted again with another one. Throws
// InputError, naming the hint that would help, if there is no launch, no ball or no ruler.
[[nodiscard]] MeasuredRecording measure_recording(const VideoSource& video, const Rig& rig,
                                                  const RecordingOptions& options);

}  // namespace slipfit
