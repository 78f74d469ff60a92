// From the positions of balls to their angles phi1 and phi2. The camera faces the plane of motion.
#pragma once

#include "base/measurement.h"

namespace slipfit::pendulums {

// About `hints.pivot`, or else the centre of the balls' arcs. Throws InputError if they show none.
[[nodiscard]] Measurement angles_about_fixed_pivot(const Measurement& balls);

// For a pivot that moves, and was followed as the last of the bodies.
[[nodiscard]] Measurement angles_about_last_body(const Measurement& balls);

}  // namespace slipfit::pendulums
