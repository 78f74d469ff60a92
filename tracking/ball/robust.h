// Small pieces of robust estimation.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace slipfit {

// The value below which `share` of `values` lie; 0 if there are none.
template <typename T>
[[nodiscard]] T quantile_of(std::vector<T> values, double share) {
  if (values.empty()) return T{};
  const auto rank = static_cast<std::size_t>(share * static_cast<double>(values.size()));
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(std::min(rank, values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

template <typename T>
[[nodiscard]] T median_of(std::vector<T> values) {
  return quantile_of(std::move(values), 0.5);
}

// The weight of a residual under the Cauchy loss.
[[nodiscard]] inline float cauchy_weight(float residual, float scale) {
  return scale * scale / (scale * scale + residual * residual);
}

// Where the parabola through three evenly spaced values peaks, from the middle one.
[[nodiscard]] inline double vertex_of(double before, double peak, double after) {
  return 0.5 * (after - before) / std::max(2 * peak - before - after, 1e-9);
}

}  // namespace slipfit
