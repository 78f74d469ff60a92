// Finds frames that only repeat the picture before them, as editors and phones fill gaps.
#pragma once

#include <vector>

#include "base/measurement.h"
#include "tracking/image/clip.h"
#include "tracking/image/rough_path.h"

namespace slipfit {

// The frames of `clip` in which the ball's surroundings stay as they were, while they change
// before and after. A repeat cannot be told while the ball rests or creeps, nor does it matter.
[[nodiscard]] std::vector<int> find_repeated_frames(const Clip& clip, const RoughPath& path);

// Those of `repeated` that the measured ball confirms, by having moved on when the picture does. A
// ball that creeps, or is hidden behind something still, only looks repeated.
[[nodiscard]] std::vector<int> confirmed_repeats(const std::vector<int>& repeated,
                                                 const Measurement& measurement);

// The same from the tracks alone, for any motion: the frames in which every body stands still for
// a moment, and one that was under way then goes on the same way. At a turning point it comes back.
[[nodiscard]] std::vector<int> repeats_in_tracks(const Measurement& measurement);

}  // namespace slipfit
