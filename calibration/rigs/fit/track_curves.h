// What a report draws of a track's fit.
#pragma once

#include <vector>

#include "calibration/rigs/fit/staged_fit.h"
#include "calibration/solver/covariance.h"

namespace slipfit {

// A measured angle gets the whole turns that bring it nearest to the model's.
[[nodiscard]] std::vector<Channel> fitted_channels(const TrackProblem& problem,
                                                   const TrackFit& fit);

// The channels on a fine grid, with their bands.
[[nodiscard]] std::vector<Curve> fitted_curves(const TrackProblem& problem, const TrackFit& fit,
                                               const Covariance& covariance);

// The run's first events, and a curve for each of its columns in newtons, up to `until_s`.
void add_events_and_forces(const ModelDefinition& model, const Simulated& run, double until_s,
                           LaunchResult& launch);

}  // namespace slipfit
