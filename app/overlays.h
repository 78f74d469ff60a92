#pragma once

#include <filesystem>
#include <vector>

#include "reports/analysis/run.h"
#include "reports/output_files.h"

namespace slipfit {

// An overlay video for each launch that was filmed, whose name is put in its record. `sources` has
// the path of each launch's input.
[[nodiscard]] std::vector<OutputFile> make_overlays(
    Run& run, const std::vector<std::filesystem::path>& sources);

}  // namespace slipfit
