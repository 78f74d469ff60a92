// The files and the summary of an `analyze` run.
#pragma once

#include <string>
#include <vector>

#include "reports/analysis/run.h"
#include "reports/output_files.h"

namespace slipfit {

// launch-N.csv, launches.csv, figures/*.svg, report.html and, last, results.json.
[[nodiscard]] std::vector<OutputFile> run_files(const Run& run);

// A few lines for the terminal.
[[nodiscard]] std::string run_summary(const Run& run);

}  // namespace slipfit
