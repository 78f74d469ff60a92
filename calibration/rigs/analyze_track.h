// Fits a model to one track, and judges it.
#pragma once

#include <string>
#include <vector>

#include "calibration/rigs/judge_track.h"

namespace slipfit {

// `settings` are the user's, and a value there for a symbol in `fit` is a first guess. With `fit`
// empty, those of the model's usual symbols that are not set are fitted. Throws InputError.
[[nodiscard]] JudgedTrack analyze_track(const ModelDefinition& model, Settings settings,
                                        const std::vector<std::string>& fit, MeasuredTrack track);

}  // namespace slipfit
