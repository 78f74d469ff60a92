// When, within a frame, an LED was switched.
//
// The old state's share is 1 until t0 and exp(-(t - t0) / decay) after it; a frame records its mean
// over the exposure. Neither the decay nor the exposure is known, so t0 is averaged over both.
#pragma once

#include <span>
#include <vector>

namespace slipfit {

// Times are in frames, on any origin.
struct FadeSample {
  double time = 0.0;       // The middle of the exposure.
  double old_share = 0.0;  // In linear light: 1 in the state before the switch, 0 in that after.
  double sigma = 0.0;      // What is known of its error beyond the usual.
};

struct SwitchTime {
  double time = 0.0;
  double u = 0.0;
};

// What one switch says of its time, for each decay and exposure on a grid.
struct FadeEvidence {
  struct Cell {
    double likelihood = 0.0;
    double mean = 0.0;  // Of the time.
    double variance = 0.0;
  };
  std::vector<Cell> cells;
};

// `samples` are in order, from before the switch to after it. The rate bounds the decay.
[[nodiscard]] FadeEvidence weigh_fade(std::span<const FadeSample> samples, double frame_rate_hz);

// The switches of one recording share the exposure, and most likely the decay.
[[nodiscard]] std::vector<SwitchTime> switch_times(std::span<const FadeEvidence> switches);

}  // namespace slipfit
