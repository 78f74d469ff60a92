// results.json, as docs/results.schema.json describes it.
#pragma once

#include <cstddef>
#include <string>

#include "reports/run.h"

namespace slipfit {

// Raised only when a key changes its meaning; keys may be added within a format.
inline constexpr int kResultsFormat = 1;

[[nodiscard]] std::string results_json(const Run& run);

}  // namespace slipfit
