// The parts of the ball's picture that each tell its position, clear of the nut and the rod.
#pragma once

#include "tracking/ball/pattern.h"

namespace slipfit {

// The middle, which mirrors the room and its lamps. The most precise, but lamps that are near make
// it read short.
[[nodiscard]] PatternLayout face_layout();

// The outline in short arcs. It is right on any ball, but faint on a mirror.
[[nodiscard]] PatternLayout rim_layout();

// The outline in two long arcs, for single frames of a dull ball. It goes by broad differences of
// colour: compression drags fine detail behind the ball, and the groove's sheen moves the luma's
// edge.
[[nodiscard]] PatternLayout ring_layout();

// Where the ball mirrors the groove, which looks the same from all along it. `luma` is an average
// on `grid`, whose highlights are left out.
[[nodiscard]] PatternLayout groove_layout(const cv::Mat1f& luma, const PatchGrid& grid);

}  // namespace slipfit
