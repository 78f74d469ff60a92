// report.html and its figures.
#pragma once

#include <vector>

#include "reports/output_files.h"
#include "reports/run.h"

namespace slipfit {

// figures/*.svg and, last, report.html, which stays under 10 MB whatever the run.
[[nodiscard]] std::vector<OutputFile> report_files(const Run& run);

}  // namespace slipfit
