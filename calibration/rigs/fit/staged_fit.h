// Finds the best fit to a track from no more than rough guesses.
#pragma once

#include <optional>
#include <vector>

#include "calibration/inference/noise.h"
#include "calibration/rigs/fit/track_problem.h"

namespace slipfit {

struct TrackFit {
  Solution solution;              // Of all rows, or of those before the motion turns chaotic.
  std::vector<NoiseLevel> noise;  // Of each channel.
};

// Impacts and many swings put kinks and false minima into the cost, so each guess is fitted to a
// short stretch, which is then lengthened. The first guess that leaves only noise is taken, or else
// the best. Leaves `problem` with the outliers set aside and with sigmas that allow for correlated
// errors. Empty if the model has no answer at any guess.
[[nodiscard]] std::optional<TrackFit> fit_in_stages(
    TrackProblem& problem, const std::vector<std::vector<double>>& guesses);

}  // namespace slipfit
