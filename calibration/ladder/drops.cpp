#include "calibration/ladder/drops.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "calibration/core/distributions.h"

namespace slipfit {
namespace {

// In a table that lists only some frames, or one that was thinned, a drop cannot be told from
// frame numbers that were read coarsely.
constexpr std::size_t kFewestForDrops = 20;
constexpr double kWidestStepFrames = 4.5;
constexpr int kMostFaintDrops = 6;

struct Step {
  std::size_t sample = 0;  // At its end.
  double middle_s = 0.0;
  double frames = 0.0;
  double length_m = 0.0;

  [[nodiscard]] double per_frame_m() const { return length_m / frames; }
};

std::vector<Step> steps_of(const Samples& samples, const std::vector<bool>& set_aside) {
  std::vector<Step> steps;
  const Sample* before = nullptr;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (set_aside[i]) continue;
    const Sample& sample = samples[i];
    if (before != nullptr && sample.time_s > before->time_s) {
      steps.push_back({i, (sample.time_s + before->time_s) / 2.0,
                       (sample.time_s - before->time_s) / samples.period_s,
                       sample.displacement_m - before->displacement_m});
    }
    before = &sample;
  }
  return steps;
}

// The advance per frame at step `k`, by Siegel's repeated medians through the steps around it. It
// follows the acceleration, and ignores a minority of odd steps.
double usual_advance_m(std::span<const Step> steps, std::size_t k) {
  constexpr std::size_t kReach = 5;
  const std::size_t count = std::min(2 * kReach + 1, steps.size());
  const auto near = steps.subspan(std::min(k - std::min(k, kReach), steps.size() - count), count);
  std::vector<double> slopes;
  for (const Step& from : near) {
    std::vector<double> own;
    for (const Step& to : near) {
      if (&to == &from) continue;
      own.push_back((to.per_frame_m() - from.per_frame_m()) / (to.middle_s - from.middle_s));
    }
    slopes.push_back(sample_median(std::move(own)));
  }
  const double slope = sample_median(std::move(slopes));
  std::vector<double> levels;
  for (const Step& step : near) {
    levels.push_back(step.per_frame_m() + slope * (steps[k].middle_s - step.middle_s));
  }
  return sample_median(std::move(levels));
}

// -2 log likelihood if each residual is a share of the one before plus fresh noise. Unlike
// chi-square, it does not reward a step for cutting into a smooth pattern.
double deviance(const Samples& samples, const LaunchFit& fit) {
  const double floor = samples.least_sigma_m * samples.least_sigma_m / 2.0;
  const double variance = fit.noise.sigma * fit.noise.sigma;
  const double carried = std::max(0.0, fit.noise.correlation) * variance;
  const double fresh = variance + floor - carried * carried / (variance + floor);
  const double spare = static_cast<double>(fit.kept_residuals_m().size()) - fit.spent();
  return spare * std::log(fresh / floor) + fit.solution.prior_chi_square();
}

// The drop that would lower chi-square most if the model were linear. Its column of the Jacobian is
// that of the release from its sample on, so sums from the end give every candidate at once.
std::optional<Drop> likeliest_drop(const Samples& samples, const LaunchFit& fit, double limit) {
  constexpr double kVisibleSigmas = 2.0;
  const Eigen::MatrixXd& jacobian = fit.solution.jacobian;
  const double point_sigma = point_sigma_m(samples, fit) / fit.sigma_m;
  Eigen::VectorXd overlap = Eigen::VectorXd::Zero(jacobian.cols());
  double length = 0.0;
  double pull = 0.0;
  std::optional<Drop> best;
  double best_gain = limit * point_sigma * point_sigma;
  for (std::size_t i = samples.size() - 1; i > 0; --i) {
    const auto row = static_cast<Eigen::Index>(i);
    const double per_frame = -jacobian(row, Slot::release) * samples.period_s;
    overlap += per_frame * jacobian.row(row);
    length += per_frame * per_frame;
    pull -= per_frame * fit.solution.residuals[row];
    const double step_s = samples[i].time_s - samples[i - 1].time_s;
    if (i + 2 > samples.size() || step_s > kWidestStepFrames * samples.period_s) continue;
    const double own_length = length - std::pow(fit.covariance.u_of(overlap), 2);
    if (!(own_length > 0.0)) continue;
    const double frames = std::round(pull / own_length);
    const double gain = frames * (2.0 * pull - frames * own_length);
    if (gain > best_gain && std::abs(frames) * per_frame > kVisibleSigmas * point_sigma) {
      best_gain = gain;
      best = Drop{i, static_cast<int>(frames)};
    }
  }
  return best;
}

// Time never runs backwards, so n repeated frames are n drops of -1 in a row.
std::vector<std::vector<Drop>> forms_of(const Drop& drop, std::size_t sample_count) {
  if (drop.frames > 0) return {{drop}};
  std::vector<std::vector<Drop>> forms;
  const auto count = static_cast<std::size_t>(-drop.frames);
  const std::size_t centred = drop.sample - std::min(drop.sample - 1, count / 2);
  for (std::size_t first = centred; first <= centred + 1; ++first) {
    if (first + count > sample_count) continue;
    std::vector<Drop>& form = forms.emplace_back();
    for (std::size_t k = 0; k < count; ++k) form.push_back({first + k, -1});
  }
  return forms;
}

}  // namespace

std::vector<Drop> find_sharp_drops(const Samples& samples, const std::vector<bool>& set_aside) {
  constexpr double kResolvedSigmas = 6.0;  // Of a step's noise, in one frame's advance.
  constexpr double kOffWholeFrames = 0.3;
  const std::vector<Step> steps = steps_of(samples, set_aside);
  if (steps.size() < kFewestForDrops) return {};
  std::vector<double> usual_m;
  std::vector<double> excess_m;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    usual_m.push_back(usual_advance_m(steps, k));
    excess_m.push_back(std::abs(steps[k].length_m - usual_m[k] * steps[k].frames));
  }
  // The upper quartile of a normal error's size is 1.15 sigma.
  const double step_sigma_m =
      std::max(sample_quantile(excess_m, 0.75) / 1.15, std::sqrt(2.0) * samples.least_sigma_m);
  std::vector<Drop> drops;
  // An odd last step is as well a wrong last point.
  for (std::size_t k = 0; k + 1 < steps.size(); ++k) {
    const Step& step = steps[k];
    if (usual_m[k] < kResolvedSigmas * step_sigma_m || step.frames > kWidestStepFrames) continue;
    const double frames = step.length_m / usual_m[k] - step.frames;
    const double whole = std::round(frames);
    const bool runs_forwards = whole + step.frames > -0.5;
    if (whole != 0.0 && runs_forwards && std::abs(frames - whole) < kOffWholeFrames) {
      drops.push_back({step.sample, static_cast<int>(whole)});
    }
  }
  return drops;
}

LaunchFit add_faint_drops(const Samples& samples, LaunchFit fit, double chance) {
  if (samples.size() < kFewestForDrops) return fit;
  const double limit = chi_square_limit(chance / static_cast<double>(samples.size()), 1.0);
  for (int round = 0; round < kMostFaintDrops; ++round) {
    const std::optional<Drop> drop = likeliest_drop(samples, fit, limit);
    if (!drop) break;
    std::optional<LaunchFit> best;
    double best_deviance = deviance(samples, fit) - limit;
    for (const std::vector<Drop>& form : forms_of(*drop, samples.size())) {
      Assumptions next = fit.assumptions;
      next.drops.insert(next.drops.end(), form.begin(), form.end());
      std::optional<LaunchFit> refit =
          fit_with_own_noise(samples, std::move(next), fit.parameters(), fit.sigma_m);
      if (!refit || deviance(samples, *refit) >= best_deviance) continue;
      best_deviance = deviance(samples, *refit);
      best = std::move(refit);
    }
    if (!best) break;
    fit = std::move(*best);
  }
  return fit;
}

}  // namespace slipfit
