// Small pieces of robust estimation.
#pragma once

#include <algorithm>

namespace slipfit {

// The weight of a residual under the Cauchy loss.
[[nodiscard]] inline float cauchy_weight(float residual, float scale) {
  return scale * scale / (scale * scale + residual * residual);
}

// Where the parabola through three evenly spaced values peaks, from the middle one.
[[nodiscard]] inline double vertex_of(double before, double peak, double after) {
  return 0.5 * (after - before) / std::max(2 * peak - before - after, 1e-9);
}

}  // namespace slipfit
