#pragma once

#include <vector>

#include "app/inputs.h"
#include "reports/output_files.h"
#include "reports/run.h"
#include "slipfit/slipfit.h"

namespace slipfit {

// Measures every input, and pools the launches. Adds any overlay videos to `files`.
[[nodiscard]] Run run_ladder(const std::vector<Input>& inputs, const AnalyzeOptions& options,
                             std::vector<OutputFile>& files);

}  // namespace slipfit
