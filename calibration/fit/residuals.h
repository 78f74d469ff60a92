// The weighted differences between what was read and what should have been.
#pragma once

#include <span>
#include <vector>

#include "calibration/fit/readings.h"

namespace slipfit {

// Frames that are missing although the timestamps run on.
struct Drop {
  double after_s = 0.0;  // The time of the last frame before them, on the stated clock.
  int frames = 0;        // Negative for repeated ones, during which the true clock stands.

  bool operator==(const Drop&) const = default;
};

// What a fit has mended of its samples.
struct Repairs {
  std::vector<Drop> drops;
  std::vector<bool> is_outlier;  // For each sample.

  bool operator==(const Repairs&) const = default;
};

[[nodiscard]] inline Repairs no_repairs(const Samples& samples) {
  return {.is_outlier = std::vector<bool>(samples.size())};
}

// An outlier keeps its row with this weight, so that the fit still says what it predicts there, and
// how surely.
inline constexpr double kOutlierWeight = 1e-15;

// An instant once the dropped frames are put back.
[[nodiscard]] Instant repaired(const Problem& problem, std::span<const Drop> drops,
                               Instant instant);

// Model minus reading for each sample, over its spread times its channel's entry in `sigmas`. An
// angle's is taken within half a turn. `samples` must outlive the function.
[[nodiscard]] ResidualFunction track_residuals(const Samples& samples, const Repairs& repairs,
                                               std::span<const double> sigmas);

}  // namespace slipfit
