#pragma once

#include <vector>

#include "base/measurement.h"
#include "calibration/symbols.h"

namespace slipfit::pendulums {

// Other programs count angles from the level or from upright. If the balls of a fixed pivot swing
// about such a direction, this makes it the zero and adds a finding. The angles are unwrapped.
void count_angles_from_below(Measurement& track);

// Starts for a fit of the pendulums: the length and the pivot's motion by linear regression on the
// angles' accelerations, and the radius from the balls' closest approach.
[[nodiscard]] std::vector<Settings> guess_pendulums(const Settings& given,
                                                    const Measurement& track);

}  // namespace slipfit::pendulums
