#include "calibration/fit/outliers.h"

#include <algorithm>
#include <cmath>

#include "base/statistics.h"
#include "calibration/inference/distributions.h"

namespace slipfit {
namespace {

constexpr double kSpikeSigmas = 5.0;
constexpr std::size_t kSideLength = 3;  // So that up to three wild points in a row are seen.
// Beyond this share of the points, it is the model that is wrong.
constexpr double kMaxOutlierShare = 0.2;
constexpr int kMaxOutlierRounds = 12;

// One channel's residuals.
class ChannelResiduals {
 public:
  ChannelResiduals(const Samples& samples, std::size_t c, std::span<const double> residuals)
      : channel_(samples.channels[c]),
        residuals_(residuals),
        min_sigma_(std::max(channel_.min_sigma,
                            samples.problem->scales[c].allowance / (2.0 * kSpikeSigmas))) {}

  [[nodiscard]] double at_least(double sigma) const { return std::max(sigma, min_sigma_); }
  [[nodiscard]] std::size_t max_outliers() const {
    return static_cast<std::size_t>(kMaxOutlierShare * static_cast<double>(channel_.size()));
  }

  // How far a residual lies outside the range that its neighbours span.
  [[nodiscard]] double standing_out(const std::vector<bool>& skip, std::size_t i) const {
    std::vector<double> left = neighbours(skip, i, -1, kSideLength);
    std::vector<double> right = neighbours(skip, i, +1, kSideLength);
    std::vector<double> levels;
    if (!left.empty() && !right.empty()) {
      levels = {sample_median(std::move(left)), sample_median(std::move(right))};
    } else {
      // At an end the trend is carried on: the two medians lie 2 and 5 samples away.
      const std::vector<double> side = neighbours(skip, i, left.empty() ? +1 : -1, 2 * kSideLength);
      if (side.size() < 2 * kSideLength) return 0.0;
      const double near = sample_median({side.begin(), side.begin() + kSideLength});
      const double far = sample_median({side.begin() + kSideLength, side.end()});
      levels = {side.front(), near, near + (near - far) * 2.0 / 3.0};
    }
    const auto [low, high] = std::ranges::minmax(levels);
    return std::max({0.0, low - residuals_[i], residuals_[i] - high});
  }

  void mark_spikes(std::vector<bool>& spikes) const {
    const double sigma =
        at_least(robust_white_sigma(residuals_.subspan(channel_.first, channel_.size())));
    const std::vector<bool> none(residuals_.size(), false);
    std::vector<std::pair<double, std::size_t>> sizes;
    for (std::size_t i = channel_.first; i < channel_.end; ++i) {
      const double size = standing_out(none, i);
      if (size > kSpikeSigmas * sigma) sizes.emplace_back(-size, i);
    }
    std::ranges::sort(sizes);
    sizes.resize(std::min(sizes.size(), max_outliers()));
    for (const auto& size : sizes) spikes[size.second] = true;
  }

 private:
  // The residuals of the nearest kept samples on one side of `i`, nearest first.
  std::vector<double> neighbours(const std::vector<bool>& skip, std::size_t i, int side,
                                 std::size_t count) const {
    std::vector<double> found;
    for (std::size_t j = i + side; j - channel_.first < channel_.size() && found.size() < count;
         j += side) {
      if (!skip[j]) found.push_back(residuals_[j]);
    }
    return found;
  }

  const ChannelSamples& channel_;
  std::span<const double> residuals_;
  double min_sigma_;
};

// The variance of the fitted value at each sample, over its sigma squared.
Eigen::VectorXd leverages(const LaunchFit& fit) {
  const Eigen::MatrixXd& jacobian = fit.solution.jacobian;
  Eigen::VectorXd all = (jacobian * fit.covariance.matrix).cwiseProduct(jacobian).rowwise().sum();
  for (Eigen::Index i = 0; i < all.size(); ++i) {
    all[i] =
        std::max(0.0, all[i]) / (fit.repairs.is_outlier[i] ? kOutlierWeight * kOutlierWeight : 1.0);
  }
  return all;
}

// The kept sample that would be contradicted most if it were left out, if there is one. Unlike a
// spike, it may have pulled the fit to itself.
std::optional<std::size_t> worst_kept(const ChannelSamples& channel, const LaunchFit& fit,
                                      const Eigen::VectorXd& leverage, double sigma,
                                      double min_sigma, double limit) {
  const double degrees = fit.residual_degrees(channel);
  const double squares = degrees * sigma * sigma;
  std::optional<std::size_t> worst;
  if (degrees < 3.0) return worst;
  for (std::size_t i = channel.first; i < channel.end; ++i) {
    const double h = leverage[static_cast<Eigen::Index>(i)];
    if (fit.repairs.is_outlier[i] || h >= 1.0) continue;
    const double own = fit.residuals[i] * fit.residuals[i] / (1.0 - h);
    const double others = std::max((squares - own) / (degrees - 1.0), min_sigma * min_sigma);
    if (std::sqrt(own / others) <= limit) continue;
    limit = std::sqrt(own / others);
    worst = i;
  }
  return worst;
}

// Once a sample is `cleared` it stays in the fit.
Repairs reviewed(const Samples& samples, const LaunchFit& fit, double significance,
                 std::vector<bool>& cleared) {
  const std::vector<bool> spikes = find_spikes(samples, fit.residuals);
  const Eigen::VectorXd leverage = leverages(fit);
  Repairs next = fit.repairs;
  for (std::size_t c = 0; c < samples.channels.size(); ++c) {
    const ChannelSamples& channel = samples.channels[c];
    const ChannelResiduals residuals(samples, c, fit.residuals);
    const NoiseLevel& noise = fit.noise[c];
    const double limit = student_limit(significance / static_cast<double>(samples.size()),
                                       fit.residual_degrees(channel));
    const std::optional<std::size_t> worst =
        worst_kept(channel, fit, leverage, noise.sigma, residuals.at_least(0.0), limit);
    std::size_t count = channel.size() - fit.kept_residuals(channel).size();
    for (std::size_t i = channel.first; i < channel.end; ++i) {
      if (next.is_outlier[i]) {
        // It must be at odds with the fit to the others, or with its neighbours.
        const double reach = limit * std::sqrt(1.0 + leverage[static_cast<Eigen::Index>(i)]);
        next.is_outlier[i] = std::abs(fit.residuals[i]) > reach * residuals.at_least(noise.sigma) ||
                             residuals.standing_out(fit.repairs.is_outlier, i) >
                                 reach * residuals.at_least(noise.white_sigma);
        cleared[i] = !next.is_outlier[i];
      } else if ((spikes[i] || worst == i) && !cleared[i] && count < residuals.max_outliers()) {
        next.is_outlier[i] = true;
        ++count;
      }
    }
  }
  return next;
}

}  // namespace

std::vector<bool> find_spikes(const Samples& samples, std::span<const double> residuals) {
  std::vector<bool> spikes(samples.size(), false);
  for (std::size_t c = 0; c < samples.channels.size(); ++c) {
    ChannelResiduals(samples, c, residuals).mark_spikes(spikes);
  }
  return spikes;
}

LaunchFit review_outliers(const Samples& samples, LaunchFit fit, double significance) {
  std::vector<bool> cleared(samples.size(), false);
  for (int round = 0; round < kMaxOutlierRounds; ++round) {
    Repairs next = reviewed(samples, fit, significance, cleared);
    if (next == fit.repairs) break;
    std::optional<LaunchFit> again = refit(samples, fit, std::move(next));
    if (!again) break;
    fit = std::move(*again);
  }
  return fit;
}

}  // namespace slipfit
