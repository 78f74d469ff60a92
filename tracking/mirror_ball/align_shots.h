// Measures the ball's place in each shot against the average of many.
#pragma once

#include <vector>

#include "tracking/mirror_ball/shots.h"

namespace slipfit {

// What the shots turned out to show.
struct BallLook {
  bool is_mirror = true;  // Otherwise the ball is dull, and is aligned by its outline.
  double exposure = 0.0;  // As a share of the time between frames.
};

// Both set each shot's centre, sigma and motion, and drop those in which the ball is partly hidden.
// After the first the centres share an offset, which must be taken out before the second. Their
// travel may then still be off by a few parts in a thousand.
[[nodiscard]] BallLook align_roughly(std::vector<Shot>& shots);
void align_finely(std::vector<Shot>& shots, const BallLook& look);

}  // namespace slipfit
