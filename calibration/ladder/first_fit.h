// From a track to a fit that gross errors have not spoilt.
#pragma once

#include <optional>

#include "calibration/ladder/launch_fit.h"

namespace slipfit {

struct FirstFit {
  Samples samples;  // Up to the landing.
  LaunchFit fit;    // With spikes set aside and sharp drops repaired.
  // Starting values, for the stated clock and for a free one.
  std::vector<Parameter> guess;
  std::optional<std::vector<Parameter>> guess_at_any_rate;
};

// Empty if too few points show the body falling. The launch must outlive the result.
[[nodiscard]] std::optional<FirstFit> first_fit(const LadderLaunch& launch);

}  // namespace slipfit
