// The experiments that slipfit knows.
#pragma once

#include <span>
#include <string_view>

#include "experiments/experiment.h"

namespace slipfit {

[[nodiscard]] std::span<const Experiment> all_experiments();

// The first for an empty name. Throws InputError, with a suggestion.
[[nodiscard]] const Experiment& find_experiment(std::string_view name);

}  // namespace slipfit
