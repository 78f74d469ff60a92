// The one driver: measures, fits and combines the launches of any experiment.
#pragma once

#include <vector>

#include "app/inputs.h"
#include "reports/output_files.h"
#include "reports/run.h"
#include "slipfit/slipfit.h"

namespace slipfit {

// Sets `files` to the overlays, if they were asked for. Throws Error if no input gives a result.
[[nodiscard]] Run run_experiment(const std::vector<Input>& inputs, const AnalyzeOptions& options,
                                 std::vector<OutputFile>& files);

}  // namespace slipfit
