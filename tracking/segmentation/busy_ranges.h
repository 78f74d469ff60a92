// Tells, from key frames and packet sizes, which parts of a recording can hold a launch.
#pragma once

#include <vector>

#include "acquisition/video/video_source.h"
#include "tracking/segmentation/found_launch.h"

namespace slipfit {

// The parts of `range` that must be searched, in order. A stretch between two key frames is left
// out only if both show the same scene, it is too short to hold a launch (or its packets are all
// but empty), and its packets show no burst.
[[nodiscard]] std::vector<FrameRange> busy_ranges(const VideoSource& video, FrameRange range,
                                                  const SearchSettings& settings);

}  // namespace slipfit
