// Fits a model other than the ladder to its tracks, pools them and gives a verdict.
#pragma once

#include <string>
#include <vector>

#include "calibration/core/analysis.h"
#include "calibration/rigs/measured_track.h"
#include "calibration/rigs/model_definition.h"

namespace slipfit {

// The tracks are runs on one rig. See analyze_track for `settings` and `fit`. A track that cannot
// be fitted gets a finding; if none can, this throws the first one's InputError.
[[nodiscard]] Analysis analyze_tracks(const ModelDefinition& model, const Settings& settings,
                                      const std::vector<std::string>& fit,
                                      const std::vector<MeasuredTrack>& tracks);

}  // namespace slipfit
