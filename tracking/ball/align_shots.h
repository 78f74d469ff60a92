// Measures the ball's place in each shot against the average of many.
#pragma once

#include <vector>

#include "tracking/ball/shots.h"

namespace slipfit {

// What a ball is best aligned by.
enum class Alignable {
  mirror_image,
  colour_outline,  // A dull ball.
  grey_outline,    // A dull ball in a grey video, or of the groove's own colour.
};

// What the shots turned out to show.
struct BallLook {
  Alignable aligned_by = Alignable::mirror_image;
  double exposure = 0.0;  // As a share of the time between frames.
};

// Sets each shot's centre, sigma and motion, and drops those in which the ball is partly hidden.
// The centres share an offset, and their travel may be off by a few parts in a thousand.
BallLook align_shots(std::vector<Shot>& shots);

}  // namespace slipfit
