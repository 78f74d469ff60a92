// One launch fitted on its own, with the rig's inputs free within their priors.
#pragma once

#include <optional>
#include <vector>

#include "calibration/inference/noise.h"
#include "calibration/ladder/launch_model.h"
#include "calibration/solver/covariance.h"

namespace slipfit {

struct LaunchFit {
  Assumptions assumptions;
  Solution solution;
  Covariance covariance;
  double sigma_m = 0.0;  // By which the residuals were divided.
  // Model minus measurement over its spread, for every sample, the set-aside ones too.
  std::vector<double> residuals_m;
  NoiseLevel noise;  // Of those that were not set aside.

  [[nodiscard]] const std::vector<Parameter>& parameters() const { return solution.parameters; }
  [[nodiscard]] double value(std::size_t slot) const { return solution.parameters[slot].value; }
  [[nodiscard]] std::vector<double> kept_residuals_m() const;
  [[nodiscard]] double spent() const { return parameters_spent(covariance, parameters()); }
};

// The sigma at which independent errors would tell the fit no more than the real ones do.
[[nodiscard]] double honest_sigma_m(const Samples& samples, const NoiseLevel& noise);

// The share of that sigma's variance that stands for slow drift, which launches may have in common.
[[nodiscard]] double wander_share(const Samples& samples, const LaunchFit& fit);

// The sigma of one point against its neighbours.
[[nodiscard]] double point_sigma_m(const Samples& samples, const LaunchFit& fit);

// Each of these is empty if the body does not move at `start`.
[[nodiscard]] std::optional<LaunchFit> fit_at_sigma(const Samples& samples, Assumptions assumptions,
                                                    std::vector<Parameter> start, double sigma_m,
                                                    const SolveOptions& options = {});

// The priors' weight depends on the noise level, and that on the fit: refits until they agree.
[[nodiscard]] std::optional<LaunchFit> fit_with_own_noise(const Samples& samples,
                                                          Assumptions assumptions,
                                                          std::vector<Parameter> start,
                                                          double first_sigma_m);

// From a rough start, at which the rig's inputs must not yet be trusted to move.
[[nodiscard]] std::optional<LaunchFit> fit_from_guess(const Samples& samples,
                                                      Assumptions assumptions,
                                                      std::vector<Parameter> guess);

[[nodiscard]] Ladder<double> fitted_ladder(const Samples& samples, const LaunchFit& fit);

}  // namespace slipfit
