#include "reports/svg/axis.h"

#include <algorithm>
#include <cmath>

#include "reports/messages/numbers.h"

namespace slipfit {

bool is_drawable(double value) { return std::abs(value) < 1e100; }

void Extent::include(double value) {
  if (!is_drawable(value)) return;
  low = std::min(low, value);
  high = std::max(high, value);
}

Extent Extent::padded(double share) const {
  if (low > high) return {0.0, 1.0};
  // Differences this small are rounding errors, and a chart must not blow them up.
  constexpr double kRelativeNoise = 1e-9;
  constexpr double kAbsoluteNoise = 1e-12;
  const double size = std::max(std::abs(low), std::abs(high));
  if (size < kAbsoluteNoise) return {-1.0, 1.0};
  const double margin = span() > kRelativeNoise * size ? share * span() : 0.1 * size;
  return {low - margin, high + margin};
}

std::vector<Tick> ticks_within(const Extent& extent, double count, double smallest_step) {
  // Rounding down to 1, 2 or 5 shortens a step by 1.5 times on average.
  const double longest_step = std::max(extent.span() / std::max(count / 1.5, 2.0), smallest_step);
  const int exponent = static_cast<int>(std::floor(std::log10(longest_step)));
  double step = std::pow(10.0, exponent);
  step *= longest_step >= 5.0 * step ? 5.0 : longest_step >= 2.0 * step ? 2.0 : 1.0;
  std::vector<Tick> ticks;
  const auto last = static_cast<long long>(std::floor(extent.high / step));
  for (auto i = static_cast<long long>(std::ceil(extent.low / step)); i <= last; ++i) {
    const double value = static_cast<double>(i) * step;
    ticks.push_back({value, with_decimals(value, -exponent)});
  }
  return ticks;
}

}  // namespace slipfit
