// Mistyped and mistracked points.
#pragma once

#include <span>
#include <vector>

#include "calibration/ladder/launch_fit.h"

namespace slipfit {

// The samples whose residuals stand far out from their neighbours'. A smooth pattern or a step
// gives none, so the residuals may come from a poor fit. Meant as suspects for review_outliers.
[[nodiscard]] std::vector<bool> find_spikes(const Samples& samples,
                                            std::span<const double> residuals_m);

// Refits until exactly those samples are set aside that the others contradict. A sound track loses
// one with about the probability `chance`.
[[nodiscard]] LaunchFit review_outliers(const Samples& samples, LaunchFit fit, double chance);

}  // namespace slipfit
