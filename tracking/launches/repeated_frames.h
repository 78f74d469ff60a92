// Finds frames that only repeat the picture before them, as editors and phones fill gaps.
#pragma once

#include <vector>

#include "tracking/ball/ball_path.h"
#include "tracking/clip.h"

namespace slipfit {

// The frames of `clip` in which the ball's surroundings stay as they were, while they change
// before and after. A repeat cannot be told while the ball rests or creeps, nor does it matter.
[[nodiscard]] std::vector<int> find_repeated_frames(const Clip& clip, const BallPath& path);

}  // namespace slipfit
