// A launch as the reports need it: its points beside the model, and the model's curves.
#pragma once

#include "calibration/pooling/joint_fit.h"
#include "calibration/validation/validation.h"

namespace slipfit {

// For a launch without a fit: the measurement alone. `problem` is null if there is none either.
[[nodiscard]] LaunchResult unfitted_result(const Measurement& measurement, const Problem* problem);

// Everything but the parameters and what depends on the other launches.
[[nodiscard]] LaunchResult fitted_result(const Validation& validation, const JointMember& member);

}  // namespace slipfit
