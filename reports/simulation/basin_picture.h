// Draws a basin map.
#pragma once

#include <string>

#include "experiments/simulation/basin_grid.h"

namespace slipfit {

// With axes and a legend.
[[nodiscard]] std::string basin_svg(const BasinGrid& grid, int width_px);

// A pixel a cell, with y upwards.
[[nodiscard]] std::string basin_png(const BasinGrid& grid);

}  // namespace slipfit
