// What `slipfit analyze` prints.
#pragma once

#include <string>

#include "reports/run.h"

namespace slipfit {

// The result, the verdict and the gravest findings, in a few lines.
[[nodiscard]] std::string run_summary(const Run& run);

}  // namespace slipfit
