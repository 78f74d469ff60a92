// Finds the uniform grid of frames that a column of rounded times came from.
#pragma once

#include <optional>
#include <vector>

namespace slipfit {

// The time of row i is origin_s + index[i] / rate_hz.
struct FrameGrid {
  double rate_hz = 0.0;
  double origin_s = 0.0;
  std::vector<double> index;  // Whole and rising.
};

// The coarsest grid on which the times lie to within `rounding_s`, the width of their rounding.
// Of the rates that fit, `likely_rate_hz` is taken first, and then those that cameras use.
[[nodiscard]] std::optional<FrameGrid> find_grid(const std::vector<double>& times_s,
                                                 double rounding_s,
                                                 std::optional<double> likely_rate_hz);

// The same, where the rows' frames are known.
[[nodiscard]] std::optional<FrameGrid> fit_grid(const std::vector<double>& times_s,
                                                std::vector<double> index, double rounding_s,
                                                std::optional<double> likely_rate_hz);

}  // namespace slipfit
