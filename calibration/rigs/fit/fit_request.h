// What the user asks of a fit to tracks.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "calibration/rigs/model_definition.h"

namespace slipfit {

struct FitRequest {
  const ModelDefinition& model;  // It has a TrackModel.
  Settings settings;             // A value for a symbol in `fit` is a first guess.
  std::vector<std::size_t> fit;  // Empty: those of the model's usual symbols that are not set.
  Rig rig;                       // For [table], camera.frame_rate_hz and ruler.scale.

  // With the symbols in `fit` counting as given, since naming one shows that the user means it to
  // have a part in the motion.
  [[nodiscard]] Settings mentioned() const;
};

// `assignments` are "SYMBOL=VALUE". Throws InputError.
[[nodiscard]] FitRequest fit_request(const ModelDefinition& model,
                                     const std::vector<std::string>& assignments = {},
                                     const std::vector<std::string>& fit = {}, const Rig& rig = {});

}  // namespace slipfit
