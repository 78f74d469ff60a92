// The points of a track that a fit can use, and what is known of their errors beforehand.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "calibration/ladder/analyze_ladder.h"

namespace slipfit {

// Two more than mu, the release and the place of rest need.
inline constexpr std::size_t kFewestSamples = 5;

// Lens, perspective and highlights bend even a good track by this much.
inline constexpr double kOpticalAllowanceM = 0.1e-3;

struct Sample {
  std::size_t point = 0;  // Index into LaunchTrack::points.
  int frame = 0;
  double time_s = 0.0;  // On the stated clock, from clock_origin_s().
  double displacement_m = 0.0;
  double readout_share = 0.0;
  double spread = 1.0;  // Its sigma over that of a typical point.
};

// Its launch must outlive it.
struct Samples {
  const LadderLaunch* launch = nullptr;
  std::vector<Sample> all;  // In order of time.
  double period_s = 0.0;
  double travel_m = 0.0;       // Of the stated rig, roughly: from rest to the rod lying flat.
  double least_sigma_m = 0.0;  // No point is better than this, whatever the residuals say.
  double wander_m = 0.0;       // RMS of errors that drift slowly in time, which a fit hides.

  [[nodiscard]] std::size_t size() const { return all.size(); }
  const Sample& operator[](std::size_t i) const { return all[i]; }
};

// The measured points around the motion: without a long wait before it, and without what follows
// once the ball stops or turns back. Thinned evenly if there are very many. Empty if nothing moves.
[[nodiscard]] Samples samples_of(const LadderLaunch& launch);

// The displacements with single wild values replaced by a neighbour's.
[[nodiscard]] std::vector<double> median_filtered(std::span<const Sample> samples);

}  // namespace slipfit
