// What a track shows before any model is fitted to it.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "base/measurement.h"

namespace slipfit {

struct TrackStart {
  double value = 0.0;
  double rate = 0.0;
};

// At the first row, from a parabola through the first few points: for a first guess.
[[nodiscard]] TrackStart start_of(const Measurement& track, std::size_t channel);

// Adds whole turns to each angle, so that it is nearest to the one before.
void unwrap(MeasuredChannel& angles);

// Without the points that lie far off the lines through their neighbours.
[[nodiscard]] Measurement without_spikes(Measurement track);

}  // namespace slipfit
