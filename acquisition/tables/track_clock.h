// A track's time base: its frames, their rate, and where that came from.
#pragma once

#include "acquisition/config/rig.h"
#include "acquisition/tables/table_track.h"
#include "base/launch_track.h"

namespace slipfit {

// Gives `launch` its rate and a point for each sample, with only the frame and the time. Returns
// what it had to infer, as in "time: ms", or nothing.
std::string set_clock(LaunchTrack& launch, const TableTrack& track, double unit_m, const Rig& rig);

}  // namespace slipfit
