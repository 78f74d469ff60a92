// Measures the ball's place in each shot against the average of many.
#pragma once

#include <vector>

#include "tracking/ball/shots.h"

namespace slipfit {

// What the shots turned out to show.
struct BallLook {
  bool is_mirror = false;  // Otherwise it is dull, and its outline was aligned too.
  double exposure = 0.0;   // As a share of the time between frames.
};

// Sets each shot's centre, sigma and motion, and drops those in which the ball is partly hidden.
// The centres share an offset, and their travel may be off by a few parts in a thousand.
BallLook align_shots(std::vector<Shot>& shots);

}  // namespace slipfit
