#pragma once

#include <vector>

#include "app/inputs.h"
#include "reports/run.h"
#include "slipfit/slipfit.h"

namespace slipfit {

// Reads or tracks every input, and fits a model other than the ladder to them.
[[nodiscard]] Run run_model(const std::vector<Input>& inputs, const AnalyzeOptions& options);

}  // namespace slipfit
