#include "calibration/ladder/outliers.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/statistics.h"
#include "calibration/inference/distributions.h"

namespace slipfit {
namespace {

constexpr double kSpikeSigmas = 5.0;
constexpr std::size_t kSideLength = 3;  // So that up to three wild points in a row are seen.
// Beyond this share of the points, it is the model that is wrong.
constexpr double kMostSetAside = 0.2;
constexpr int kMostRounds = 12;

// The residuals of the nearest kept samples on one side of `i`, nearest first.
std::vector<double> neighbours(std::span<const double> residuals, const std::vector<bool>& skip,
                               std::size_t i, int side, std::size_t count) {
  std::vector<double> found;
  for (std::size_t j = i + side; j < residuals.size() && found.size() < count; j += side) {
    if (!skip[j]) found.push_back(residuals[j]);
  }
  return found;
}

// How far a residual lies outside the range that its neighbours span.
double standing_out(std::span<const double> residuals, const std::vector<bool>& skip,
                    std::size_t i) {
  std::vector<double> left = neighbours(residuals, skip, i, -1, kSideLength);
  std::vector<double> right = neighbours(residuals, skip, i, +1, kSideLength);
  std::vector<double> levels;
  if (!left.empty() && !right.empty()) {
    levels = {sample_median(std::move(left)), sample_median(std::move(right))};
  } else {
    // At an end the trend is carried on: the two medians lie 2 and 5 samples away.
    const std::vector<double> side =
        neighbours(residuals, skip, i, left.empty() ? +1 : -1, 2 * kSideLength);
    if (side.size() < 2 * kSideLength) return 0.0;
    const double near = sample_median({side.begin(), side.begin() + kSideLength});
    const double far = sample_median({side.begin() + kSideLength, side.end()});
    levels = {side.front(), near, near + (near - far) * 2.0 / 3.0};
  }
  const auto [low, high] = std::ranges::minmax(levels);
  return std::max({0.0, low - residuals[i], residuals[i] - high});
}

std::size_t most_set_aside(const Samples& samples) {
  return static_cast<std::size_t>(kMostSetAside * static_cast<double>(samples.size()));
}

// The variance of the fitted value at a sample, over the fit's sigma squared.
double leverage(const LaunchFit& fit, std::size_t i) {
  const double weight = fit.assumptions.set_aside[i] ? kSetAsideWeight : 1.0;
  const Eigen::VectorXd gradient = fit.solution.jacobian.row(static_cast<Eigen::Index>(i)) / weight;
  return std::pow(fit.covariance.u_of(gradient), 2);
}

double limit_in_sigmas(const Samples& samples, const LaunchFit& fit, double chance) {
  const double spare = static_cast<double>(fit.kept_residuals_m().size()) - fit.spent();
  return student_limit(chance / static_cast<double>(samples.size()), spare);
}

// Whether a set-aside sample is at odds with the fit to the others, or with its neighbours.
bool is_contradicted(const Samples& samples, const LaunchFit& fit, std::size_t i, double limit) {
  const double widening = std::sqrt(1.0 + leverage(fit, i));
  const double sigma_m = std::max(fit.noise.sigma, samples.least_sigma_m);
  return std::abs(fit.residuals_m[i]) > limit * sigma_m * widening ||
         standing_out(fit.residuals_m, fit.assumptions.set_aside, i) >
             limit * point_sigma_m(samples, fit) * widening;
}

// The kept sample that would be contradicted most if it were set aside, if there is one. Unlike a
// spike, it may have pulled the fit to itself.
std::optional<std::size_t> worst_kept(const Samples& samples, const LaunchFit& fit, double limit) {
  const double spare = static_cast<double>(fit.kept_residuals_m().size()) - fit.spent();
  const double squares = spare * fit.noise.sigma * fit.noise.sigma;
  std::optional<std::size_t> worst;
  if (spare < 3.0) return worst;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double h = fit.assumptions.set_aside[i] ? 1.0 : leverage(fit, i);
    if (h >= 1.0) continue;
    const double own = fit.residuals_m[i] * fit.residuals_m[i] / (1.0 - h);
    const double others =
        std::max((squares - own) / (spare - 1.0), samples.least_sigma_m * samples.least_sigma_m);
    if (std::sqrt(own / others) <= limit) continue;
    limit = std::sqrt(own / others);
    worst = i;
  }
  return worst;
}

}  // namespace

std::vector<bool> find_spikes(const Samples& samples, std::span<const double> residuals_m) {
  const double sigma_m = std::max(robust_white_sigma(residuals_m), samples.least_sigma_m);
  const std::vector<bool> none(samples.size(), false);
  std::vector<std::pair<double, std::size_t>> sizes;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double size_m = standing_out(residuals_m, none, i);
    if (size_m > kSpikeSigmas * sigma_m) sizes.emplace_back(-size_m, i);
  }
  std::ranges::sort(sizes);
  sizes.resize(std::min(sizes.size(), most_set_aside(samples)));
  std::vector<bool> spikes = none;
  for (const auto& size : sizes) spikes[size.second] = true;
  return spikes;
}

LaunchFit review_outliers(const Samples& samples, LaunchFit fit, double chance) {
  std::vector<bool> cleared(samples.size(), false);  // Once taken back, a sample stays.
  for (int round = 0; round < kMostRounds; ++round) {
    const double limit = limit_in_sigmas(samples, fit, chance);
    const std::vector<bool> spikes = find_spikes(samples, fit.residuals_m);
    const std::optional<std::size_t> worst = worst_kept(samples, fit, limit);
    Assumptions next = fit.assumptions;
    auto count = static_cast<std::size_t>(std::ranges::count(next.set_aside, true));
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (next.set_aside[i]) {
        cleared[i] = !is_contradicted(samples, fit, i, limit);
        next.set_aside[i] = !cleared[i];
      } else if ((spikes[i] || worst == i) && !cleared[i] && count < most_set_aside(samples)) {
        next.set_aside[i] = true;
        ++count;
      }
    }
    if (next.set_aside == fit.assumptions.set_aside) break;
    std::optional<LaunchFit> refit =
        fit_with_own_noise(samples, std::move(next), fit.parameters(), fit.sigma_m);
    if (!refit) break;
    fit = std::move(*refit);
  }
  return fit;
}

}  // namespace slipfit
