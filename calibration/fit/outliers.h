// Mistyped and mistracked points.
#pragma once

#include <span>
#include <vector>

#include "calibration/fit/launch_fit.h"

namespace slipfit {

// The samples whose residuals stand far out from their neighbours'. A smooth pattern or a step
// gives none, so the residuals may come from a poor fit. Meant as candidates for review_outliers.
[[nodiscard]] std::vector<bool> find_spikes(const Samples& samples,
                                            std::span<const double> residuals);

// Refits until exactly those samples are outliers that the others contradict. A sound track gets
// one with about the probability `significance`.
[[nodiscard]] LaunchFit review_outliers(const Samples& samples, LaunchFit fit, double significance);

}  // namespace slipfit
