#include "calibration/fit/drops.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/statistics.h"
#include "calibration/fit/fit_model.h"
#include "calibration/inference/distributions.h"

namespace slipfit {
namespace {

constexpr std::size_t kMinSteps = 10;
constexpr std::size_t kMaxFaintDrops = 6;  // More than that are sharp ones, and beyond doubt.
constexpr SolveOptions kForRecount{.max_iterations = 3, .function_tolerance = 1e-3};

struct Step {
  double start_s = 0.0;
  double middle_s = 0.0;
  double frames = 0.0;
  double length_m = 0.0;

  [[nodiscard]] double per_frame_m() const { return length_m / frames; }
};

std::vector<Step> steps_of(const Samples& samples, const std::vector<bool>& is_outlier) {
  std::vector<Step> steps;
  const Reading* before = nullptr;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (is_outlier[i]) continue;
    const Reading& sample = samples[i];
    if (before != nullptr && sample.time_s > before->time_s) {
      steps.push_back({before->time_s, (sample.time_s + before->time_s) / 2.0,
                       (sample.time_s - before->time_s) / samples.problem->period_s,
                       sample.value - before->value});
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
  const double floor = samples.channels[0].min_sigma * samples.channels[0].min_sigma / 2.0;
  const double variance = fit.noise[0].sigma * fit.noise[0].sigma;
  const double carried = std::max(0.0, fit.noise[0].correlation) * variance;
  const double fresh = variance + floor - carried * carried / (variance + floor);
  const double degrees = fit.residual_degrees(samples.channels[0]);
  return degrees * std::log(fresh / floor) + fit.solution.prior_chi_square();
}

// How far the residual at a sample moves if it was taken one frame later.
double per_frame(const Samples& samples, const LaunchFit& fit, std::size_t i) {
  return -fit.solution.jacobian(static_cast<Eigen::Index>(i), Instrument::release) *
         samples.problem->period_s;
}

// Robust against the steps that drops make.
double noise_m_of(const Samples& samples, const LaunchFit& fit) {
  return std::clamp(robust_white_sigma(fit.residuals), samples.channels[0].min_sigma,
                    point_sigma(samples, fit, 0));
}

// Whether the residuals step before sample `i` as a drop of `frames` would make them, with two
// samples on each side to bear it out. Otherwise it would only bend the curve, as other faults do.
bool shows_step(const Samples& samples, const LaunchFit& fit, std::size_t i, double frames,
                double noise_m) {
  constexpr double kVisibleSigmas = 2.0;
  constexpr double kMinShareSeen = 0.4;
  std::size_t before = i - 1;
  while (before > 0 && fit.repairs.is_outlier[before]) --before;
  const double step_m = frames * per_frame(samples, fit, i) * fit.sigmas[0];
  return before > 0 && i + 1 < samples.size() && std::abs(step_m) > kVisibleSigmas * noise_m &&
         (fit.residuals[before] - fit.residuals[i]) / step_m > kMinShareSeen;
}

// The drop that would lower chi-square most if the model were linear. Its column of the Jacobian is
// that of the release from its sample on, so sums from the end give every candidate at once.
std::optional<Drop> likeliest_drop(const Samples& samples, const LaunchFit& fit, double limit) {
  const Eigen::MatrixXd& jacobian = fit.solution.jacobian;
  Eigen::VectorXd overlap = Eigen::VectorXd::Zero(jacobian.cols());
  double length = 0.0;
  double pull = 0.0;
  std::optional<Drop> best;
  const double noise_m = noise_m_of(samples, fit);
  double best_gain = limit * std::pow(noise_m / fit.sigmas[0], 2);
  for (std::size_t i = samples.size() - 1; i > 0; --i) {
    const auto row = static_cast<Eigen::Index>(i);
    const double column = per_frame(samples, fit, i);
    overlap += column * jacobian.row(row);
    length += column * column;
    pull -= column * fit.solution.residuals[row];
    const double own_length = length - std::pow(fit.covariance.u_of(overlap), 2);
    if (!(own_length > 0.0)) continue;
    const double frames = std::round(pull / own_length);
    const double gain = frames * (2.0 * pull - frames * own_length);
    if (gain > best_gain && shows_step(samples, fit, i, frames, noise_m)) {
      best_gain = gain;
      best = Drop{samples[i - 1].time_s, static_cast<int>(frames)};
    }
  }
  return best;
}

// With the fit's parameters held. No sample counts for more than an outlier, one or not.
double misfit(const Samples& samples, const LaunchFit& fit, std::vector<Drop> drops) {
  constexpr double kMaxPerSample = 25.0;
  const Repairs all{std::move(drops), std::vector<bool>(samples.size())};
  const double sigma_m = std::max(fit.noise[0].sigma, samples.channels[0].min_sigma);
  Eigen::VectorXd residuals;
  if (!track_residuals(samples, all, {&sigma_m, 1})(fit.parameters(), residuals, nullptr))
    return HUGE_VAL;
  return residuals.array().square().min(kMaxPerSample).sum();
}

// Each list differs from `drops` in that drop `k` has moved a little, or has joined another.
std::vector<std::vector<Drop>> moves_of(const std::vector<Drop>& drops, std::size_t k,
                                        double period_s) {
  constexpr int kReachFrames = 6;
  std::vector<std::vector<Drop>> moves;
  for (int shift = -kReachFrames; shift <= kReachFrames; ++shift) {
    if (shift != 0) moves.emplace_back(drops)[k].after_s += shift * period_s;
  }
  for (std::size_t other = 0; other < drops.size(); ++other) {
    const double apart_s = std::abs(drops[other].after_s - drops[k].after_s);
    if (other == k || apart_s > 2 * kReachFrames * period_s) continue;
    std::vector<Drop>& joined = moves.emplace_back(drops);
    joined[other].frames += std::exchange(joined[k].frames, 0);
    std::erase_if(joined, [](const Drop& drop) { return drop.frames == 0; });
  }
  return moves;
}

// Moves and joins the drops while that helps. Their sum stays, and so the parameters hold.
LaunchFit with_drops_in_place(const Samples& samples, LaunchFit fit) {
  constexpr double kCostOfADrop = 10.0;
  Repairs next = fit.repairs;
  std::vector<Drop>& drops = next.drops;
  if (drops.empty() || drops.size() > kMaxFaintDrops) return fit;
  const auto cost_of = [&](const std::vector<Drop>& list) {
    return misfit(samples, fit, list) + kCostOfADrop * static_cast<double>(list.size());
  };
  double least = cost_of(drops);
  for (std::size_t k = 0; k < drops.size();) {
    const double before = least;
    for (std::vector<Drop>& move : moves_of(drops, k, samples.problem->period_s)) {
      const double cost = cost_of(move);
      if (cost >= least) continue;
      least = cost;
      drops = std::move(move);
    }
    k = least < before ? 0 : k + 1;
  }
  if (next == fit.repairs) return fit;
  return refit(samples, fit, next).value_or(fit);
}

std::optional<LaunchFit> with_drops(const Samples& samples, const LaunchFit& fit,
                                    std::vector<Drop> drops) {
  return refit(samples, fit, {std::move(drops), fit.repairs.is_outlier});
}

// The fits with one frame more or less in one of the drops, at the same sigma.
std::vector<LaunchFit> recounted(const Samples& samples, const LaunchFit& fit) {
  std::vector<LaunchFit> fits;
  if (fit.repairs.drops.size() > kMaxFaintDrops) return fits;
  for (std::size_t k = 0; k < fit.repairs.drops.size(); ++k) {
    for (const int change : {-1, 1}) {
      Repairs next = fit.repairs;
      next.drops[k].frames += change;
      std::erase_if(next.drops, [](const Drop& drop) { return drop.frames == 0; });
      if (auto again =
              fit_at_sigmas(samples, std::move(next), fit.parameters(), fit.sigmas, kForRecount)) {
        fits.push_back(std::move(*again));
      }
    }
  }
  return fits;
}

}  // namespace

std::vector<Drop> find_sharp_drops(const Samples& samples, const std::vector<bool>& is_outlier) {
  constexpr double kResolvedSigmas = 6.0;  // Of a step's noise, in one frame's advance.
  constexpr double kOffWholeFrames = 0.3;
  constexpr double kWidestStepFrames = 4.5;  // Beyond it, the steps around say too little.
  const std::vector<Step> steps = steps_of(samples, is_outlier);
  if (!samples.problem->model->is_smooth || steps.size() < 2 * kMinSteps) return {};
  std::vector<double> usual_m;
  std::vector<double> excess_m;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    usual_m.push_back(usual_advance_m(steps, k));
    excess_m.push_back(std::abs(steps[k].length_m - usual_m[k] * steps[k].frames));
  }
  // The upper quartile of a normal error's size is 1.15 sigma.
  const double step_sigma_m = std::max(sample_quantile(excess_m, 0.75) / 1.15,
                                       std::sqrt(2.0) * samples.channels[0].min_sigma);
  std::vector<Drop> drops;
  // An odd last step is as well a wrong last point.
  for (std::size_t k = 0; k + 1 < steps.size(); ++k) {
    const Step& step = steps[k];
    if (std::abs(usual_m[k]) < kResolvedSigmas * step_sigma_m || step.frames > kWidestStepFrames)
      continue;
    const double frames = step.length_m / usual_m[k] - step.frames;
    const double whole = std::round(frames);
    const bool runs_forwards = whole + step.frames > -0.5;
    if (whole != 0.0 && runs_forwards && std::abs(frames - whole) < kOffWholeFrames) {
      drops.push_back({step.start_s, static_cast<int>(whole)});
    }
  }
  return drops;
}

LaunchFit review_drops(const Samples& samples, LaunchFit fit, double significance) {
  if (!samples.problem->model->is_smooth || samples.size() <= kMinSteps) return fit;
  const double limit = chi_square_limit(significance / static_cast<double>(samples.size()), 1.0);
  fit = with_drops_in_place(samples, std::move(fit));
  for (std::size_t round = 0; round < kMaxFaintDrops; ++round) {
    const std::optional<Drop> drop = likeliest_drop(samples, fit, limit);
    if (!drop) break;
    std::vector<Drop> more = fit.repairs.drops;
    more.push_back(*drop);
    std::optional<LaunchFit> again = with_drops(samples, fit, std::move(more));
    if (!again) break;
    again = with_drops_in_place(samples, std::move(*again));
    if (deviance(samples, *again) >= deviance(samples, fit) - limit) break;
    fit = std::move(*again);
  }
  for (const LaunchFit& other : recounted(samples, fit)) {
    if (other.solution.chi_square() >= fit.solution.chi_square()) continue;
    const std::optional<LaunchFit> again = with_drops(samples, other, other.repairs.drops);
    return with_drops_in_place(samples, again.value_or(other));
  }
  return fit;
}

double drop_count_u(const Samples& samples, const LaunchFit& fit) {
  const auto headline = [&](const LaunchFit& of) {
    return own_estimate(*samples.problem, samples.problem->headline(), of).value;
  };
  double sum = 0.0;
  double total = 1.0;
  for (const LaunchFit& other : recounted(samples, fit)) {
    const double loss = other.solution.chi_square() - fit.solution.chi_square();
    const double odds = std::exp(-std::max(0.0, loss) / 2.0);
    sum += odds * std::pow(headline(other) - headline(fit), 2);
    total += odds;
  }
  return std::sqrt(sum / total);
}

}  // namespace slipfit
