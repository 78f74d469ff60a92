// What the user must be told about one launch.
#pragma once

#include <vector>

#include "calibration/ladder/judgement.h"

namespace slipfit {

// From a judgement's fit, candidates and checks; the gravest first. `pattern_left` is the check of
// the believed explanation's own residuals.
[[nodiscard]] std::vector<Finding> findings_of(const Judgement& judgement,
                                               const Check& pattern_left);

}  // namespace slipfit
