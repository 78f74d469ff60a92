// The frame rate that a launch's motion suggests, for footage that does not state its own.
#pragma once

#include <optional>

#include "calibration/ladder/analyze_ladder.h"

namespace slipfit {

// In Hz, with symbol "camera.frame_rate". The track may have been timed at any provisional rate,
// such as the 30 frames/s at which slow motion is stored. Empty if the motion does not tell.
[[nodiscard]] std::optional<Estimate> suggest_capture_rate(const LadderLaunch& launch);

}  // namespace slipfit
