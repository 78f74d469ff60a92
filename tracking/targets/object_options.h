// The thresholds of following a body that is not a ball.
#pragma once

#include "tracking/targets/template_alignment.h"

namespace slipfit {

// Costs are those of MatchCosts, from 0 to 1. Sizes are the geometric mean of the body's sides.
struct ObjectOptions {
  // Frames are shrunk until the body is between this and twice this size. More pixels add time,
  // but little accuracy.
  double working_size_px = 22.0;
  // How far from its last position a lost body is looked for, in sizes.
  double search_reach = 10.0;
  // The body is there if its cost is at most this fraction of the background's.
  double max_cost_ratio = 0.8;
  // After a jump or an absence, its cost may exceed the usual one by no more than this.
  double max_cost_rise = 0.15;
  PosePrior pose_change;  // From one frame to the next.
};

}  // namespace slipfit
