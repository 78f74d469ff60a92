#include "calibration/fit/launch_fit.h"

#include <algorithm>
#include <cmath>

namespace slipfit {
namespace {

// A drift counts as this many independent errors over a launch, however many frames sample it.
constexpr double kIndependentDrifts = 12.0;
constexpr int kMaxNoiseRounds = 6;
constexpr double kSigmaTolerance = 0.04;  // About as well as a few hundred points give it.

// Chi-square to a few hundredths, which puts the parameters within a few hundredths of their u.
SolveOptions to_convergence(const Samples& samples) {
  return {.max_iterations = 25,
          .function_tolerance = std::min(1e-4, 0.02 / static_cast<double>(samples.size()))};
}

double drift_sigma(const ChannelSamples& channel) {
  const double points_per_drift = static_cast<double>(channel.size()) / kIndependentDrifts;
  return channel.drift * std::sqrt(std::max(1.0, points_per_drift));
}

std::vector<double> effective_sigmas(const Samples& samples, std::span<const NoiseLevel> noise) {
  std::vector<double> sigmas;
  for (std::size_t c = 0; c < noise.size(); ++c) {
    sigmas.push_back(effective_sigma(samples.channels[c], noise[c]));
  }
  return sigmas;
}

bool have_like_priors(const Parameter& a, const Parameter& b) {
  constexpr double kTolerance = 0.2;
  constexpr double kNegligible = 5e-4;
  return !a.prior || std::abs(a.prior->u - b.prior->u) <= kTolerance * b.prior->u + kNegligible;
}

std::optional<LaunchFit> described(const Samples& samples, Repairs repairs,
                                   std::optional<Solution> solution, std::vector<double> sigmas) {
  if (!solution) return std::nullopt;
  LaunchFit fit{std::move(repairs), std::move(*solution), {}, std::move(sigmas)};
  fit.covariance = covariance_of(fit.solution);
  for (std::size_t c = 0; c < fit.sigmas.size(); ++c) {
    const ChannelSamples& channel = samples.channels[c];
    for (std::size_t i = channel.first; i < channel.end; ++i) {
      const double weight = fit.repairs.is_outlier[i] ? kOutlierWeight : 1.0;
      fit.residuals.push_back(fit.solution.residuals[static_cast<Eigen::Index>(i)] * fit.sigmas[c] /
                              weight);
    }
    fit.noise.push_back(noise_level(fit.kept_residuals(channel), fit.effective_parameters()));
  }
  return fit;
}

}  // namespace

bool is_uneven(const Problem& problem, const LaunchFit& fit) {
  return problem.field && !fit.parameters()[problem.field->first_slot()].fixed;
}

std::vector<double> LaunchFit::kept_residuals(const ChannelSamples& channel) const {
  std::vector<double> kept;
  for (std::size_t i = channel.first; i < channel.end; ++i) {
    if (!repairs.is_outlier[i]) kept.push_back(residuals[i]);
  }
  return kept;
}

double LaunchFit::effective_parameters() const {
  return slipfit::effective_parameters(covariance, parameters()) /
         static_cast<double>(sigmas.size());
}

double LaunchFit::residual_degrees(const ChannelSamples& channel) const {
  return static_cast<double>(kept_residuals(channel).size()) - effective_parameters();
}

double LaunchFit::noise_degrees() const {
  return std::ranges::min(noise, {}, &NoiseLevel::degrees_of_freedom).degrees_of_freedom;
}

OwnEstimate own_estimate(const Problem& problem, const Measurand& measurand, const LaunchFit& fit) {
  const Linearised at_fit = linearised(problem, measurand, fit.parameters());
  return {at_fit.value, fit.covariance.u_of(at_fit.gradient)};
}

double effective_sigma(const ChannelSamples& channel, const NoiseLevel& noise) {
  return std::max(std::hypot(noise.effective_sigma(), drift_sigma(channel)), channel.min_sigma);
}

double drift_share(const Samples& samples, const LaunchFit& fit) {
  double share = 0.0;
  for (std::size_t c = 0; c < fit.sigmas.size(); ++c) {
    const double white = std::min(fit.noise[c].white_sigma / fit.sigmas[c], 1.0);
    const double drift = std::min(drift_sigma(samples.channels[c]) / fit.sigmas[c], 1.0);
    share = std::max({share, 1.0 - white * white, drift * drift});
  }
  return share;
}

double point_sigma(const Samples& samples, const LaunchFit& fit, std::size_t channel) {
  return std::max(fit.noise[channel].white_sigma, samples.channels[channel].min_sigma);
}

std::vector<double> min_sigmas(const Samples& samples) {
  std::vector<double> sigmas;
  for (const ChannelSamples& channel : samples.channels) sigmas.push_back(channel.min_sigma);
  return sigmas;
}

std::optional<LaunchFit> fit_at_sigmas(const Samples& samples, Repairs repairs,
                                       std::vector<Parameter> start, std::vector<double> sigmas,
                                       const SolveOptions& options) {
  std::optional<Solution> solution =
      solve_least_squares(track_residuals(samples, repairs, sigmas), std::move(start), options);
  return described(samples, std::move(repairs), std::move(solution), std::move(sigmas));
}

std::optional<LaunchFit> linear_refit(const Samples& samples, const LaunchFit& fit,
                                      std::vector<Parameter> start) {
  // The fit has the columns of all its free slots, and of the instrument's.
  std::vector<Parameter> added = start;
  for (std::size_t slot = 0; slot < added.size(); ++slot) {
    added[slot].fixed =
        added[slot].fixed || !fit.parameters()[slot].fixed || slot < Instrument::count;
  }
  Solution at{std::move(start), fit.solution.residuals, fit.solution.jacobian};
  if (!std::ranges::all_of(added, &Parameter::fixed)) {
    Eigen::MatrixXd more;
    if (!track_residuals(samples, fit.repairs, fit.sigmas)(added, at.residuals, &more))
      return std::nullopt;
    for (Eigen::Index slot = 0; slot < more.cols(); ++slot) {
      if (!added[slot].fixed) at.jacobian.col(slot) = more.col(slot);
    }
  }
  return described(samples, fit.repairs, solve_linearised(std::move(at)), fit.sigmas);
}

std::optional<LaunchFit> fit_with_own_noise(const Samples& samples, Repairs repairs,
                                            std::vector<Parameter> start,
                                            std::vector<double> first_sigmas) {
  const SolveOptions options = to_convergence(samples);
  std::optional<LaunchFit> fit = fit_at_sigmas(samples, std::move(repairs), std::move(start),
                                               std::move(first_sigmas), options);
  const auto agree = [](double a, double b) { return std::abs(a / b - 1.0) < kSigmaTolerance; };
  for (int round = 1; fit && round < kMaxNoiseRounds; ++round) {
    std::vector<double> sigmas = effective_sigmas(samples, fit->noise);
    std::vector<Parameter> next = fit->parameters();
    bool has_settled = std::ranges::equal(sigmas, fit->sigmas, agree);
    if (is_uneven(*samples.problem, *fit)) {
      samples.problem->field->evidence(fit->solution, fit->sigmas[0] / sigmas[0])
          .update_priors(next);
      has_settled = has_settled && std::ranges::equal(next, fit->parameters(), have_like_priors);
    }
    if (has_settled) break;
    fit = fit_at_sigmas(samples, fit->repairs, std::move(next), std::move(sigmas), options);
  }
  return fit;
}

std::optional<LaunchFit> fit_from_guess(const Samples& samples, Repairs repairs,
                                        std::vector<Parameter> guess) {
  std::vector<Parameter> held = guess;
  for (std::size_t slot = 0; slot < held.size(); ++slot) {
    if (held[slot].prior && samples.problem->stated[slot].prior) held[slot].fixed = true;
  }
  std::optional<LaunchFit> rough = fit_at_sigmas(samples, repairs, std::move(held),
                                                 min_sigmas(samples), to_convergence(samples));
  if (!rough) return std::nullopt;
  for (std::size_t slot = 0; slot < guess.size(); ++slot) guess[slot].value = rough->value(slot);
  // The inputs may yet remove the pattern that is left, so it does not count as correlated noise.
  for (NoiseLevel& noise : rough->noise) noise.inflation = 1.0;
  return fit_with_own_noise(samples, std::move(repairs), std::move(guess),
                            effective_sigmas(samples, rough->noise));
}

}  // namespace slipfit
