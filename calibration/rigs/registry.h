// The models that slipfit offers.
#pragma once

#include <span>
#include <string_view>

#include "calibration/rigs/model_definition.h"

namespace slipfit {

[[nodiscard]] std::span<const ModelDefinition> all_models();

// Throws InputError, with a suggestion.
[[nodiscard]] const ModelDefinition& find_model(std::string_view name);

}  // namespace slipfit
