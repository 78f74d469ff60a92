// From one input to the ladder's launches in it.
#pragma once

#include <string>
#include <vector>

#include "app/inputs.h"
#include "reports/run.h"
#include "slipfit/slipfit.h"

namespace slipfit {

struct LadderInput {
  std::vector<LaunchRecord> launches;
  std::vector<Finding> findings;  // Of the input as a whole.
};

// Reads a table, or measures a video unless the output folder holds its measurement.
[[nodiscard]] LadderInput read_ladder_input(const Input& input, const std::string& sha256,
                                            const AnalyzeOptions& options,
                                            const Progress& progress);

}  // namespace slipfit
