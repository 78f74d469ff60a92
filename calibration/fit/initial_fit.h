// From a problem to a fit that neither false minima nor gross errors have spoilt.
#pragma once

#include <memory>
#include <optional>

#include "calibration/fit/launch_fit.h"

namespace slipfit {

struct InitialFit {
  Samples samples;               // As far as the model holds.
  LaunchFit fit;                 // With spikes set aside and sharp drops repaired.
  std::vector<Parameter> guess;  // What it started from.
  std::vector<Finding> findings;
  bool breaks_down = false;  // The model ceases to hold so early that too few rows are left.
};

// Empty if the model cannot follow the track from any guess.
[[nodiscard]] std::optional<InitialFit> initial_fit(std::shared_ptr<const Problem> problem);

// The spikes and sharp drops that show against a rough guess. Empty if the model has no answer.
[[nodiscard]] std::optional<Repairs> gross_errors(const Samples& samples,
                                                  const std::vector<Parameter>& guess);

}  // namespace slipfit
