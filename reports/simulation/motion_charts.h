// Draws the charts that a model's definition asks for.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "experiments/experiment.h"
#include "reports/html/page.h"

namespace slipfit {

// Times from 0 to the run's end, at a round step that is fine enough to show the motion.
[[nodiscard]] std::vector<double> sample_times(const Simulated& run);

// Several runs are laid over each other. Empty if nothing moves.
[[nodiscard]] std::vector<Figure> motion_figures(const Experiment& model,
                                                 std::span<const ModelRun> runs);

}  // namespace slipfit
