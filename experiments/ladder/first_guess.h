// Starting values for a fit, from when the ball passes a few places.
#pragma once

#include <optional>
#include <vector>

#include "calibration/fit/samples.h"
#include "calibration/solver/least_squares.h"

namespace slipfit::ladder {

enum class Clock {
  stated,
  any_rate,  // The rate ratio is guessed too.
  ramp,      // And so are the place and the size of one change of rate.
};

// For each clock, the stated parameters with mu, the release, the offset and the clock's slots set
// to values at which the body moves roughly as measured. A few wild samples do no harm. Empty if
// too few move.
[[nodiscard]] std::vector<std::optional<std::vector<Parameter>>> first_guesses(
    const Samples& samples, const std::vector<Clock>& clocks);

// Turns a guess into one of a pushed body, which leaves at once, without creeping first.
void guess_a_push(const Samples& samples, std::vector<Parameter>& guess);

}  // namespace slipfit::ladder
