// The frame rate that a launch's motion suggests, for footage that does not state its own.
#pragma once

#include "experiments/experiment.h"

namespace slipfit::ladder {

// The track may have been timed at any provisional rate, such as the 30 frames/s at which slow
// motion is stored. Throws InputError if it cannot be fitted at all.
[[nodiscard]] SuggestedRate suggest_capture_rate(const Experiment& ladder, const Launch& launch);

}  // namespace slipfit::ladder
