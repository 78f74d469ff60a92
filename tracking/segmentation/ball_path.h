// Finds a ball that leads a rod, roughly, in small copies of a launch's frames.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "acquisition/video/video_frame.h"
#include "tracking/image/rough_path.h"

namespace slipfit {

// `previews` are frames `shrunk` by `shrink_factor` to 320 to 640 px on their longer side, a few
// frames apart at uneven steps, from about the release to about the landing. `hint` is the ball at
// rest. Empty if nothing round travels along a line, or only what is not the lower ball: the upper
// ball and a ball being put back push their rod ahead of them, and a finger is no thin rod.
[[nodiscard]] std::optional<RoughPath> find_ball_path(std::span<const VideoFrame> previews,
                                                      int shrink_factor,
                                                      const std::optional<Circle>& hint);

}  // namespace slipfit
