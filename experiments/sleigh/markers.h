// From a front and a rear marker on the sleigh's centre line, seen from above, to its pose.
#pragma once

#include <vector>

#include "experiments/experiment.h"

namespace slipfit::sleigh {

// As Observation::reduce.
[[nodiscard]] std::vector<Launch> pose_from_markers(Launch measured, const Settings& s);

}  // namespace slipfit::sleigh
