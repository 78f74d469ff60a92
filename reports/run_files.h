// The files of an `analyze` run.
#pragma once

#include <vector>

#include "reports/output_files.h"
#include "reports/run.h"

namespace slipfit {

// launch-N.csv, launches.csv, figures/*.svg, report.html and, last, results.json.
[[nodiscard]] std::vector<OutputFile> run_files(const Run& run);

}  // namespace slipfit
