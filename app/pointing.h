// Balls that the user points at in a video.
#pragma once

#include <optional>
#include <vector>

#include "acquisition/video/video_source.h"
#include "slipfit/slipfit.h"
#include "tracking/targets/track_bodies.h"

namespace slipfit {

// With no `last_frame`, to the video's end.
[[nodiscard]] inline BodyTracks follow_balls(const VideoSource& video,
                                             const std::vector<BallInPicture>& balls,
                                             int first_frame, std::optional<int> last_frame) {
  std::vector<Target> starts;
  for (const BallInPicture& ball : balls)
    starts.push_back(Target::of({{ball.x_px, ball.y_px}, ball.radius_px}));
  const int last_of_video = static_cast<int>(video.info().frames.size()) - 1;
  return track_bodies(video, starts, {first_frame, last_frame.value_or(last_of_video)});
}

}  // namespace slipfit
