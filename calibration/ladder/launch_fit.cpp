#include "calibration/ladder/launch_fit.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace slipfit {
namespace {

// A drift counts as this many independent errors over a launch, however many frames sample it.
constexpr double kIndependentStretches = 12.0;
constexpr int kMostNoiseRounds = 6;
constexpr double kSigmaTolerance = 0.04;  // About as well as a few hundred points give it.
// Chi-square to a few hundredths, which puts the parameters within a few hundredths of their u.
constexpr SolveOptions kRough{.max_iterations = 25, .function_tolerance = 1e-4};

double wander_sigma_m(const Samples& samples) {
  const double per_stretch = static_cast<double>(samples.size()) / kIndependentStretches;
  return samples.wander_m * std::sqrt(std::max(1.0, per_stretch));
}

}  // namespace

std::vector<double> LaunchFit::kept_residuals_m() const {
  std::vector<double> kept;
  for (std::size_t i = 0; i < residuals_m.size(); ++i) {
    if (!assumptions.set_aside[i]) kept.push_back(residuals_m[i]);
  }
  return kept;
}

double honest_sigma_m(const Samples& samples, const NoiseLevel& noise) {
  return std::max(std::hypot(noise.effective_sigma(), wander_sigma_m(samples)),
                  samples.least_sigma_m);
}

double wander_share(const Samples& samples, const LaunchFit& fit) {
  const double white_m = std::min(fit.noise.white_sigma, fit.sigma_m);
  return std::max(1.0 - std::pow(white_m / fit.sigma_m, 2),
                  std::min(1.0, std::pow(wander_sigma_m(samples) / fit.sigma_m, 2)));
}

double point_sigma_m(const Samples& samples, const LaunchFit& fit) {
  return std::max(fit.noise.white_sigma, samples.least_sigma_m);
}

std::optional<LaunchFit> fit_at_sigma(const Samples& samples, Assumptions assumptions,
                                      std::vector<Parameter> start, double sigma_m,
                                      const SolveOptions& options) {
  std::optional<Solution> solution = solve_least_squares(
      track_residuals(samples, assumptions, sigma_m), std::move(start), options);
  if (!solution) return std::nullopt;
  LaunchFit fit{
      .assumptions = std::move(assumptions), .solution = std::move(*solution), .sigma_m = sigma_m};
  fit.covariance = covariance_of(fit.solution);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double weight = fit.assumptions.set_aside[i] ? kSetAsideWeight : 1.0;
    fit.residuals_m.push_back(fit.solution.residuals[static_cast<Eigen::Index>(i)] * sigma_m /
                              weight);
  }
  fit.noise = noise_level(fit.kept_residuals_m(), fit.spent());
  return fit;
}

std::optional<LaunchFit> fit_with_own_noise(const Samples& samples, Assumptions assumptions,
                                            std::vector<Parameter> start, double first_sigma_m) {
  std::optional<LaunchFit> fit =
      fit_at_sigma(samples, std::move(assumptions), std::move(start), first_sigma_m, kRough);
  for (int round = 1; fit && round < kMostNoiseRounds; ++round) {
    const double sigma_m = honest_sigma_m(samples, fit->noise);
    if (std::abs(sigma_m / fit->sigma_m - 1.0) < kSigmaTolerance) break;
    fit = fit_at_sigma(samples, fit->assumptions, fit->parameters(), sigma_m, kRough);
  }
  return fit;
}

std::optional<LaunchFit> fit_from_guess(const Samples& samples, Assumptions assumptions,
                                        std::vector<Parameter> guess) {
  std::vector<Parameter> held = guess;
  for (std::size_t slot = 0; slot < Slot::count; ++slot) {
    if (held[slot].prior && slot != Slot::push) held[slot].fixed = true;
  }
  const std::optional<LaunchFit> rough =
      fit_at_sigma(samples, assumptions, std::move(held), samples.least_sigma_m, kRough);
  if (!rough) return std::nullopt;
  for (std::size_t slot = 0; slot < Slot::count; ++slot) guess[slot].value = rough->value(slot);
  // The inputs may yet remove the pattern that is left, so it does not count as correlated noise.
  NoiseLevel independent = rough->noise;
  independent.inflation = 1.0;
  return fit_with_own_noise(samples, std::move(assumptions), std::move(guess),
                            honest_sigma_m(samples, independent));
}

Ladder<double> fitted_ladder(const Samples& samples, const LaunchFit& fit) {
  return ladder_of<double>(samples.launch->rig, fit.assumptions.law, values_of(fit.parameters()));
}

}  // namespace slipfit
