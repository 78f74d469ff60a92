// Finds where to start a fit, from no more than rough guesses.
#pragma once

#include <optional>
#include <vector>

#include "calibration/fit/samples.h"

namespace slipfit {

struct Start {
  std::vector<Parameter> parameters;
  std::vector<double> sigmas;
  std::size_t rows = 0;  // All, or those before the motion turns chaotic.
};

// Impacts and many swings put kinks and false minima into the cost, so each of the model's guesses
// is fitted in a window that grows from the first rows. The first guess that leaves only noise is
// taken, or else the best. Empty if the model has no answer at any guess.
[[nodiscard]] std::optional<Start> best_start(const Samples& samples);

}  // namespace slipfit
