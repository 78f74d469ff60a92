// Follows balls by their colour and outline.
#pragma once

#include <vector>

#include "acquisition/video/video_source.h"
#include "tracking/targets/track_recorder.h"

namespace slipfit {

struct BallTracks {
  BodyTracks tracks;
  std::vector<bool> is_round;  // Where it is not, a disc does not measure it well.
};

// `starts` and `range` lie within the video. Throws InputError if no ball is at a start.
[[nodiscard]] BallTracks track_balls(const VideoSource& video, const std::vector<Circle>& starts,
                                     FrameRange range);

}  // namespace slipfit
