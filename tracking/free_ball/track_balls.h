// Follows any balls on any paths, from where the user points at them.
#pragma once

#include <optional>
#include <vector>

#include "acquisition/video/video_source.h"
#include "base/finding.h"
#include "base/geometry.h"

namespace slipfit {

struct BallPoint {
  Pixel centre;           // In the frame as displayed: a camera's sway is not removed.
  double sigma_px = 0.0;  // Standard uncertainty of each coordinate.
};

struct BallTracks {
  FrameRange range;  // As asked, cut to the frames that the video has.
  // points[ball][frame - range.first], empty where the ball was not seen.
  std::vector<std::vector<std::optional<BallPoint>>> points;
  std::vector<Finding> findings;  // The video's own, camera_moved and damaged_file.
};

// `starts` are the balls in frame range.first, roughly: within half a radius, and twofold in size.
// Throws InputError if the range or a start lies outside the video, or no ball is at a start.
[[nodiscard]] BallTracks track_balls(const VideoSource& video, const std::vector<Circle>& starts,
                                     FrameRange range);

}  // namespace slipfit
