// `slipfit analyze --model`: the models other than the ladder, from a table or from a video's
// balls.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "calibration/core/analysis.h"
#include "calibration/rigs/measured_track.h"
#include "tracking/free_ball/track_balls.h"

namespace slipfit {

struct ModelFitRequest {
  std::string model;
  std::vector<std::string> settings;  // "SYMBOL=VALUE"; for a fitted symbol, a first guess.
  std::vector<std::string> fit;       // Empty: the model's usual ones.
  Rig rig;                            // For [table], camera.frame_rate_hz and ruler.scale.
  std::optional<double> rate_hz;      // Overrides a table's times, and the rig's rate.
};

// All of these throw InputError.

// Refuses an unknown model or symbol before any input is read.
void check_request(const ModelFitRequest& request);

// `source` is the input's name in the results.
[[nodiscard]] ModelInput read_model_table(const ModelFitRequest& request,
                                          const std::filesystem::path& path,
                                          const std::string& source);
[[nodiscard]] ModelInput model_input_of(const BallTracks& balls, const VideoInfo& video,
                                        double rate_hz, const std::string& source);

// The inputs are runs on one rig.
[[nodiscard]] Analysis analyze_model(const ModelFitRequest& request,
                                     std::vector<ModelInput> inputs);

}  // namespace slipfit
