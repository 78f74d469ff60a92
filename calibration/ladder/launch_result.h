// A fitted launch as the reports need it: its points beside the model, and the model's curves.
#pragma once

#include "calibration/ladder/joint_fit.h"
#include "calibration/ladder/judgement.h"

namespace slipfit {

// For a launch without a fit: the measurements alone.
[[nodiscard]] LaunchResult unfitted_result(const LadderLaunch& launch);

// Everything but the parameters and what depends on the other launches.
[[nodiscard]] LaunchResult fitted_result(const Judgement& judgement, const JointMember& member);

}  // namespace slipfit
