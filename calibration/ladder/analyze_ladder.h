// Fits mu to the ladder's launches, and judges the model.
#pragma once

#include <span>

#include "acquisition/launch_track.h"
#include "acquisition/rig/rig.h"
#include "calibration/core/analysis.h"

namespace slipfit {

struct LadderLaunch {
  LaunchTrack track;
  Rig rig;  // With its input's overrides. Launches share the error of each value that they share.
};

// Throws InputError if no launch can be fitted.
[[nodiscard]] Analysis analyze_ladder(std::span<const LadderLaunch> launches);

}  // namespace slipfit
