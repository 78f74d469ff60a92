// Comparisons of one launch with its fit that hold for any model.
#pragma once

#include <optional>
#include <vector>

#include "calibration/fit/launch_fit.h"

namespace slipfit {

// For each channel: whether its residuals hold more than noise and a smooth misfit of `tolerance`
// times its range. The first also fails if the pattern went into the inputs, by pulling them beyond
// their uncertainties.
[[nodiscard]] std::vector<Check> check_patterns(const Samples& samples, const LaunchFit& fit,
                                                double significance, double tolerance);

// Whether one of those fails with no tolerance beyond small optical errors.
[[nodiscard]] bool has_pattern(const Samples& samples, const LaunchFit& fit, double significance);

// The input that the fit has moved farthest, if the inputs have moved by more than chance allows.
[[nodiscard]] std::optional<std::size_t> strained_input(const Problem& problem,
                                                        const LaunchFit& fit, double significance);

// Fits the first two thirds of the motion, which ends at `end_s`, and compares its forecast with
// the rest: in the channel that it misses most. Empty for too few rows.
[[nodiscard]] std::optional<Check> check_forecast(const Samples& samples, const LaunchFit& fit,
                                                  double end_s);

// A weakly determined slot may lie in a curved valley, whose floor rises more slowly than the
// covariance says. Returns its u, widened until the refit at three times that is excluded.
[[nodiscard]] double profiled_u(const Samples& samples, const LaunchFit& fit, std::size_t slot);

}  // namespace slipfit
