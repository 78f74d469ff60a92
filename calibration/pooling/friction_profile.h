// What uneven friction adds to a result: the constant model's mu, the unevenness, and the profiles.
#pragma once

#include <span>

#include "calibration/pooling/joint_fit.h"
#include "calibration/validation/validation.h"

namespace slipfit {

// The values are the joint fit's, and the uncertainties those of the launch's own.
[[nodiscard]] FrictionProfile friction_profile(const Validation& validation,
                                               const JointMember& member);

// `validations` has an entry for each of the analysis' launches, which is null for one without a
// fit. Does nothing if they have no friction field.
void add_uneven_friction(Analysis& analysis, std::span<const Validation* const> validations);

}  // namespace slipfit
