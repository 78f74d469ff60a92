// A launch's own table: measurement beside model, and all that it takes to analyse it again.
#pragma once

#include <string>

#include "base/measurement.h"
#include "calibration/analysis.h"

namespace slipfit {

// `result` has the measurement's channels and rows, or none if the launch was not fitted.
// read_measurements gives `launch` back from the text, with lengths good to a picometre.
[[nodiscard]] std::string launch_csv(const Measurement& launch, const LaunchResult& result);

}  // namespace slipfit
