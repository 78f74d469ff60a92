// The parts of the ball's picture that each tell its position, clear of the nut and the rod.
#pragma once

#include "tracking/ball/pattern.h"

namespace slipfit {

// The middle, which mirrors the room and its lamps. The most precise, but lamps that are near make
// it read short.
[[nodiscard]] PatternLayout face_layout();

// The outline, which is right on any ball, but faint on a mirror.
[[nodiscard]] PatternLayout rim_layout();

// Both, for a ball whose face alone has too little to go by.
[[nodiscard]] PatternLayout face_and_rim_layout();

// Where the ball mirrors the groove, which looks the same from all along it. `luma` is an average
// on `grid`, whose highlights are left out.
[[nodiscard]] PatternLayout groove_layout(const cv::Mat1f& luma, const PatchGrid& grid);

}  // namespace slipfit
