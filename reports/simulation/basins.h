// `slipfit basins`: how a model ends, over a grid of any two of its symbols.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "reports/simulation/simulate.h"

namespace slipfit {

struct BasinRequest {
  std::string model = "pendulums";
  std::vector<std::string> settings;  // "SYMBOL=VALUE".
  Rig rig;                            // The ladder's defaults.
  // "SYMBOL=FROM:TO:COUNT". Empty: the model's own, "phi0=-3:3:21" and "rate0=-10:10:21".
  std::string x_axis;
  std::string y_axis;
  // Adds the column `robust`: whether a cell keeps its result when x moves by 1e-5 either way.
  bool check_robustness = false;
  // Called as cells are finished, from any thread but never from two at once.
  std::function<void(std::size_t done, std::size_t total)> progress;
};

// basins.csv, figures/basins.svg, basins.png (a pixel a cell), report.html and basins.json.
// Throws InputError.
[[nodiscard]] Simulation map_basins(const BasinRequest& request);

}  // namespace slipfit
