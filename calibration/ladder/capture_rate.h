// The frame rate that a launch's motion suggests, for footage that does not state its own.
#pragma once

#include <optional>

#include "calibration/ladder/analyze_ladder.h"

namespace slipfit {

struct SuggestedRate {
  std::optional<Estimate> hz;  // Empty if the motion does not tell, or fits no single rate.
  bool changes = false;        // Within the launch, as in a speed ramp.
};

// The track may have been timed at any provisional rate,
// such as the 30 frames/s at which slow motion is stored.
[[nodiscard]] SuggestedRate suggest_capture_rate(const LadderLaunch& launch);

}  // namespace slipfit
