// Checks the length of the measured travel by parts of the picture that err in other ways.
//
// A template can follow the ball without a tremor and still read long or short: lamps that are
// near slide backwards over a mirror ball, and scratches turn with it. No residual shows this. So
// two averages, from early and late in the travel, are compared at the groove and at the outline.
#pragma once

#include <span>

#include "tracking/mirror_ball/align_patches.h"

namespace slipfit {

// The share by which the true travel is longer than the measured one.
struct ScaleError {
  double share = 0.0;
  double u = 0.0;
};

struct TravelCues {
  ScaleError groove;  // By its image on a mirror ball, or by its colour around a dull one.
  ScaleError rim;
  double marks_u = 0.0;  // How far marks that turn with the ball may have dragged its luma.
};

struct TravelCheck {
  ScaleError best;
  double disagreement = 0.0;  // Of a cue with `best`, if beyond chance; it is part of best.u.
};

[[nodiscard]] TravelCues measure_cues(std::span<const BallPatch> patches,
                                      const MirrorAppearance& appearance);

// `slide_u` is what the camera's uncertain distance leaves open of the reflections' slide, as a
// share of the travel.
[[nodiscard]] TravelCheck check_mirror(const TravelCues& cues, double slide_u);
// A dull ball was aligned by both cues, so they can only differ.
[[nodiscard]] TravelCheck check_dull(const TravelCues& cues);

}  // namespace slipfit
