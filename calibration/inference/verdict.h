// From comparisons to a verdict, following the approach of ASME V&V 10 and 20.
#pragma once

#include <span>

#include "calibration/analysis.h"

namespace slipfit {

// Completes a check whose `measured`, `model` and `u_validation` are set. It fails (or differs, for
// the kinds that never fail the model) when |E| exceeds `limit` times u_validation. It has no power
// if it passes although an error as large as `useful_error` would have passed too.
[[nodiscard]] Check judged(Check check, double limit, double useful_error);

// Inconsistent if a check failed; consistent if none did and one that can fail had power.
[[nodiscard]] Verdict verdict_from(std::span<const Check> checks);

// Of the pooled launches together: inconsistent if one is, consistent if most are.
[[nodiscard]] Verdict verdict_from(std::span<const LaunchResult> launches);

}  // namespace slipfit
