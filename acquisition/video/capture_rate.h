// Finds the rate at which a video was filmed, which slow motion does not play at.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "acquisition/video/video_source.h"

namespace slipfit {

// Sets the capture rate, its source and origin and the exposure from `info`'s path, container,
// playback rate and has_single_rate, and clears the last where the file shows a speed ramp. A
// sidecar comes first, then a tag, then timestamps that run at high speed. `tags` are the
// container's and the video stream's.
void find_capture_rate(const std::map<std::string, std::string>& tags, VideoInfo& info);

}  // namespace slipfit
