#include "calibration/inference/pooling.h"

#include <algorithm>
#include <cmath>

#include "calibration/inference/distributions.h"

namespace slipfit {
namespace {

constexpr double kScatterSignificance = 0.01;

double weight_of(const OwnValue& own, double between_sd) {
  return 1.0 / (own.u * own.u + between_sd * between_sd);
}

double weighted_mean(std::span<const OwnValue> values, double between_sd) {
  double sum = 0.0;
  double total = 0.0;
  for (const OwnValue& own : values) {
    sum += weight_of(own, between_sd) * own.value;
    total += weight_of(own, between_sd);
  }
  return sum / total;
}

double chi_square(std::span<const OwnValue> values, double between_sd) {
  const double mean = weighted_mean(values, between_sd);
  double sum = 0.0;
  for (const OwnValue& own : values) {
    sum += weight_of(own, between_sd) * std::pow(own.value - mean, 2);
  }
  return sum;
}

// The scatter at which chi-square equals its degrees of freedom. It falls as the scatter grows.
double between_sd_of(std::span<const OwnValue> values, double degrees_of_freedom) {
  constexpr int kHalvings = 50;
  if (values.size() < 2 || chi_square(values, 0.0) <= degrees_of_freedom) return 0.0;
  const auto [least, most] = std::ranges::minmax(values, {}, &OwnValue::value);
  double low = 0.0;
  double high = most.value - least.value;
  for (int halving = 0; halving < kHalvings; ++halving) {
    const double middle = (low + high) / 2.0;
    (chi_square(values, middle) > degrees_of_freedom ? low : high) = middle;
  }
  return high;
}

}  // namespace

double Pooled::u() const { return std::hypot(u_within, u_between); }

Pooled pool(std::span<const OwnValue> values) {
  Pooled pooled{.degrees_of_freedom = static_cast<double>(values.size()) - 1.0};
  pooled.between_sd = between_sd_of(values, pooled.degrees_of_freedom);
  pooled.value = weighted_mean(values, pooled.between_sd);
  double total = 0.0;
  for (const OwnValue& own : values) total += weight_of(own, pooled.between_sd);
  for (const OwnValue& own : values) {
    const double weight = pooled.weights.emplace_back(weight_of(own, pooled.between_sd) / total);
    pooled.u_within = std::hypot(pooled.u_within, weight * own.u);
    pooled.u_between = std::hypot(pooled.u_between, weight * pooled.between_sd);
  }
  pooled.scatters =
      pooled.between_sd > 0.0 &&
      chi_square(values, 0.0) > chi_square_limit(kScatterSignificance, pooled.degrees_of_freedom);
  return pooled;
}

}  // namespace slipfit
