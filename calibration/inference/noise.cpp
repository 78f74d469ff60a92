#include "calibration/inference/noise.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "base/statistics.h"
#include "calibration/inference/distributions.h"

namespace slipfit {
namespace {

// A pattern is seen in no fewer points than this beyond the fitted parameters.
constexpr double kMinResidualDegrees = 6.0;
// A check that would miss a pattern of this share of the motion says nothing of the model.
constexpr double kCoarsestUsefulPattern = 0.03;

double lagged_product(std::span<const double> values, std::size_t lag) {
  double sum = 0.0;
  for (std::size_t i = lag; i < values.size(); ++i) sum += values[i] * values[i - lag];
  return sum;
}

// Scaled so that white noise keeps its sigma: the weights 1, -2, 1 have the norm sqrt(6).
std::vector<double> second_differences(std::span<const double> values) {
  std::vector<double> differences;
  for (std::size_t i = 2; i < values.size(); ++i) {
    differences.push_back((values[i] - 2.0 * values[i - 1] + values[i - 2]) / std::sqrt(6.0));
  }
  return differences;
}

// One minus half of von Neumann's ratio. Unlike the lagged product it nears 1 for any smooth curve.
double neighbour_correlation(std::span<const double> values, double squares) {
  double steps = 0.0;
  for (std::size_t i = 1; i < values.size(); ++i) steps += std::pow(values[i] - values[i - 1], 2);
  return 1.0 - steps / (2.0 * squares);
}

// 1 + 2 times the sum of the autocorrelations up to their first zero, or what a first-order
// autoregression implies if that is more: a fit hides much of the slowest errors.
double variance_inflation(std::span<const double> values, double squares) {
  constexpr std::size_t kLongestLag = 200;
  const auto count = static_cast<double>(values.size());
  const double first = lagged_product(values, 1) / squares;
  if (first <= 1.0 / std::sqrt(count)) return 1.0;  // Within the scatter of white noise.
  double summed = 1.0;
  for (std::size_t lag = 1; lag < std::min(values.size() / 2, kLongestLag); ++lag) {
    const double correlation = lagged_product(values, lag) / squares;
    if (correlation <= 0.0) break;
    summed += 2.0 * correlation;
  }
  return std::min(std::max(summed, (1.0 + first) / (1.0 - first)), std::max(1.0, count / 3.0));
}

}  // namespace

double NoiseLevel::effective_sigma() const { return sigma * std::sqrt(inflation); }

double NoiseLevel::smooth_sigma() const { return sigma * std::sqrt(std::max(0.0, correlation)); }

NoiseLevel noise_level(std::span<const double> residuals, double parameters) {
  const double squares = lagged_product(residuals, 0);
  const double degrees = std::max(1.0, static_cast<double>(residuals.size()) - parameters);
  NoiseLevel noise{.sigma = std::sqrt(squares / degrees), .degrees_of_freedom = degrees};
  noise.white_sigma = noise.sigma;
  if (residuals.size() < 4 || squares == 0.0) return noise;

  const std::vector<double> bends = second_differences(residuals);
  const double bend_variance = lagged_product(bends, 0) / static_cast<double>(bends.size());
  noise.white_sigma = std::min(noise.sigma, std::sqrt(bend_variance));
  noise.correlation = neighbour_correlation(residuals, squares);
  noise.inflation = variance_inflation(residuals, squares);
  noise.degrees_of_freedom = std::max(std::min(degrees, 2.0), degrees / noise.inflation);
  return noise;
}

double robust_white_sigma(std::span<const double> residuals) {
  std::vector<double> bends = second_differences(residuals);
  if (bends.empty()) return 0.0;
  for (double& bend : bends) bend = std::abs(bend);
  return kSigmasPerMedianDeviation * sample_median(std::move(bends));
}

Check check_residual_pattern(std::span<const double> residuals, const PatternOptions& options) {
  const NoiseLevel noise = noise_level(residuals, options.parameters);
  Check check{.kind = CheckKind::residual_pattern,
              .measured = noise.sigma,
              .model = noise.white_sigma,
              .u_validation = std::hypot(noise.white_sigma, options.allowance)};
  const auto count = static_cast<double>(residuals.size());
  if (count - options.parameters < kMinResidualDegrees) return check;

  // For white noise Fisher's transform of the correlation has a variance of about 1/n, and each
  // smooth fitted parameter lowers its mean by 1/n.
  const double limit = std::tanh(normal_quantile(1.0 - options.significance) / std::sqrt(count) -
                                 (options.parameters - 1.0) / count);
  const double correlation_limit = std::max(limit, 1.0 / std::sqrt(count));
  const double faintest =
      noise.white_sigma * std::sqrt(correlation_limit / (1.0 - correlation_limit));
  check.smallest_seen = std::max(faintest, options.allowance);
  if (noise.correlation > correlation_limit && noise.smooth_sigma() > options.allowance) {
    check.outcome = CheckOutcome::failed;
  } else if (options.signal <= 0.0 || faintest < kCoarsestUsefulPattern * options.signal) {
    check.outcome = CheckOutcome::passed;
  }
  return check;
}

}  // namespace slipfit
