// The events and forces of a motion at fitted values.
#pragma once

#include "experiments/experiment.h"

namespace slipfit {

// As Problem::follow.
[[nodiscard]] std::optional<FittedMotion> fitted_motion(const Experiment& experiment,
                                                        Settings fitted, double until_s);

}  // namespace slipfit
