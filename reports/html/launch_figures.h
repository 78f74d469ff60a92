// The charts of one launch, for any model.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "reports/html/page.h"
#include "reports/run.h"

namespace slipfit {

// "figures/launch-1-fit.svg".
[[nodiscard]] std::string figure_file(std::size_t launch, std::string_view name);

// The measurement over the model, and the residuals. All are against time.
[[nodiscard]] std::vector<Figure> fit_figures(const Run& run, std::size_t index);

// What else there is to draw: a path in the plane, the reactions, the LEDs' light.
[[nodiscard]] std::vector<Figure> further_figures(const Run& run, std::size_t index);

}  // namespace slipfit
