#pragma once

#include <string>
#include <vector>

#include "calibration/rigs/measured_track.h"
#include "calibration/rigs/model_definition.h"

namespace slipfit {

// Turns pixels into the model's channels. An input with fewer points than the model needs, such as
// a table of one marker, is joined with those that follow it. Throws InputError.
[[nodiscard]] std::vector<MeasuredTrack> measured_tracks(const ModelDefinition& model,
                                                         Settings settings,
                                                         const std::vector<std::string>& fit,
                                                         std::vector<ModelInput> inputs);

}  // namespace slipfit
