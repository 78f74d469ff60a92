// Where in the image the fitted model puts a body.
#pragma once

#include <cstddef>
#include <optional>

#include "base/measurement.h"
#include "calibration/analysis.h"

namespace slipfit {

// The measured body, moved by the residuals through a linear map from the channels to the pixels.
// The map is fitted to the rows nearby, so that it serves any experiment, and the lens and the
// camera's motion apply to model and measurement alike. Empty where the model has no value, or the
// track does not determine the map well enough.
[[nodiscard]] std::optional<Target> model_position(const Measurement& measurement,
                                                   const LaunchResult& result, std::size_t body,
                                                   std::size_t row);

}  // namespace slipfit
