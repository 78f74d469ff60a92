// From the rough path to the ball's centre in every frame, to about a twentieth of its radius.
#pragma once

#include <optional>

#include "tracking/image/rough_path.h"
#include "tracking/mirror_ball/follow.h"

namespace slipfit {

// The sign that makes b point away from the side on which the rod rises.
[[nodiscard]] double handedness_of(const LineScale& scale, const RoughPath& path);

struct LocatedBall {
  RoughTrack track;
  double outline_score = 0.0;  // See OutlineMatch.
};

// `at_rest` is the user's word on the centre. Empty if what was followed does not keep to `path`.
[[nodiscard]] std::optional<LocatedBall> locate_ball(const Clip& clip, const BallOptics& optics,
                                                     const RoughPath& path,
                                                     std::optional<Pixel> at_rest);

}  // namespace slipfit
