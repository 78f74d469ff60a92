// Order statistics, which wild values do not move.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace slipfit {

// A normal variable's standard deviation over the median size of its deviations.
inline constexpr double kSigmasPerMedianDeviation = 1.4826;

// The one of `values` below which `share` of them lie; 0 if there are none.
template <typename T>
[[nodiscard]] T quantile_of(std::vector<T> values, double share) {
  if (values.empty()) return T{};
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

template <typename T>
[[nodiscard]] T median_of(std::vector<T> values) {
  return quantile_of(std::move(values), 0.5);
}

// The same, but interpolated between neighbours, so that a small sample is not biased.
[[nodiscard]] inline double sample_quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0.0;
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
  std::nth_element(values.begin(), below, values.end());
  if (below + 1 == values.end()) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()), place - std::floor(place));
}

[[nodiscard]] inline double sample_median(std::vector<double> values) {
  return sample_quantile(std::move(values), 0.5);
}

}  // namespace slipfit
