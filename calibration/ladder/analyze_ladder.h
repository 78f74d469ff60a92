// Fits mu to the ladder's launches, and judges the model.
#pragma once

#include <span>

#include "acquisition/config/rig.h"
#include "base/launch_track.h"
#include "calibration/analysis.h"

namespace slipfit {

struct LadderLaunch {
  LaunchTrack track;
  Rig rig;  // With its input's overrides. Launches share the error of each value that they share.
};

[[nodiscard]] bool is_excluded_by(const Rig::Exclusion& exclusion, const LaunchTrack& launch);
// The one of its rig's exclusions that leaves the launch out, or null.
[[nodiscard]] const Rig::Exclusion* exclusion_of(const LadderLaunch& launch);

// Throws InputError if no launch can be fitted.
[[nodiscard]] Analysis analyze_ladder(std::span<const LadderLaunch> launches);

}  // namespace slipfit
