#pragma once

#include <vector>

#include "calibration/rigs/fit/measured_track.h"
#include "calibration/rigs/symbols.h"

namespace slipfit {

// Starts for a fit of the pendulums: the length and the pivot's motion by linear regression on the
// angles' accelerations, and the radius from the balls' closest approach.
[[nodiscard]] std::vector<Settings> guess_pendulums(const Settings& given,
                                                    const MeasuredTrack& track);

}  // namespace slipfit
