// One launch fitted on its own, with the rig's inputs free within their priors.
#pragma once

#include <optional>
#include <vector>

#include "calibration/fit/residuals.h"
#include "calibration/inference/noise.h"
#include "calibration/solver/covariance.h"

namespace slipfit {

struct LaunchFit {
  Repairs repairs;
  Solution solution;
  Covariance covariance;
  std::vector<double> sigmas;  // By which each channel's residuals were divided.
  // Model minus reading over its spread, for every sample, the outliers too.
  std::vector<double> residuals;
  std::vector<NoiseLevel> noise;  // Of each channel, without its outliers.

  [[nodiscard]] const std::vector<Parameter>& parameters() const { return solution.parameters; }
  [[nodiscard]] double value(std::size_t slot) const { return solution.parameters[slot].value; }
  [[nodiscard]] std::vector<double> kept_residuals(const ChannelSamples& channel) const;
  // Those that one channel had to determine.
  [[nodiscard]] double effective_parameters() const;
  // Of one channel's residuals.
  [[nodiscard]] double residual_degrees(const ChannelSamples& channel) const;
  // Of the least well known noise level.
  [[nodiscard]] double noise_degrees() const;
};

// Whether the problem has a friction field, and the fit leaves it free.
[[nodiscard]] bool is_uneven(const Problem& problem, const LaunchFit& fit);

// A measurand in one launch's own fit.
struct OwnEstimate {
  double value = 0.0;
  double u = 0.0;
};
[[nodiscard]] OwnEstimate own_estimate(const Problem& problem, const Measurand& measurand,
                                       const LaunchFit& fit);

// The sigma at which independent errors would tell the fit no more than the real ones do.
[[nodiscard]] double effective_sigma(const ChannelSamples& channel, const NoiseLevel& noise);

// The share of that sigma's variance that stands for slow drift, which launches may have in common.
[[nodiscard]] double drift_share(const Samples& samples, const LaunchFit& fit);

// The sigma of one reading against its neighbours.
[[nodiscard]] double point_sigma(const Samples& samples, const LaunchFit& fit, std::size_t channel);

[[nodiscard]] std::vector<double> min_sigmas(const Samples& samples);

// Each of these is empty if the model has no answer at `start`.
[[nodiscard]] std::optional<LaunchFit> fit_at_sigmas(const Samples& samples, Repairs repairs,
                                                     std::vector<Parameter> start,
                                                     std::vector<double> sigmas,
                                                     const SolveOptions& options = {});

// What freeing more slots would give if the model were linear about `fit`. `start` is its
// parameters, changed only in ways that leave the motion as it was.
[[nodiscard]] std::optional<LaunchFit> linear_refit(const Samples& samples, const LaunchFit& fit,
                                                    std::vector<Parameter> start);

// The priors' weight depends on the noise level and on the size of a friction field, and those on
// the fit: refits until they agree.
[[nodiscard]] std::optional<LaunchFit> fit_with_own_noise(const Samples& samples, Repairs repairs,
                                                          std::vector<Parameter> start,
                                                          std::vector<double> first_sigmas);

// The same, from an earlier fit with other repairs.
[[nodiscard]] inline std::optional<LaunchFit> refit(const Samples& samples, const LaunchFit& fit,
                                                    Repairs repairs) {
  return fit_with_own_noise(samples, std::move(repairs), fit.parameters(), fit.sigmas);
}

// From a rough start, at which the rig's inputs must not yet be trusted to move.
[[nodiscard]] std::optional<LaunchFit> fit_from_guess(const Samples& samples, Repairs repairs,
                                                      std::vector<Parameter> guess);

}  // namespace slipfit
