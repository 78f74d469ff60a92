// Follows the ball from frame to frame by its appearance, to about a tenth of its radius.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "tracking/mirror_ball/ball_view.h"

namespace slipfit {

// One for each of the clip's frames; empty where the ball was not seen.
using RoughTrack = std::vector<std::optional<Pixel>>;

// Both ways in time from clip.frames[seed], in which the ball is at about `centre`. It looks
// further afield after a jump, and after frames in which the ball was hidden.
[[nodiscard]] RoughTrack follow_ball(const Clip& clip, const BallOptics& optics, std::size_t seed,
                                     Pixel centre);

}  // namespace slipfit
