// The parts of the ball's picture that each tell its position, clear of the nut and the rod.
#pragma once

#include "tracking/mirror_ball/pattern.h"
#include "tracking/mirror_ball/shots.h"

namespace slipfit {

// The middle, which mirrors the room and its lamps, in cells small enough to set a finger aside.
[[nodiscard]] PatternLayout face_layout(double weight = 1.0);

// The lamps' images in the average `luma`. The most precise, but lamps that are near read short.
[[nodiscard]] PatternLayout lamps_layout(const cv::Mat1f& luma);

// A broad ring about the outline, by its colour above all. It finds a dull ball from afar.
[[nodiscard]] PatternLayout ring_layout();

// The same by its colour alone, which no shadow moves.
[[nodiscard]] PatternLayout hue_layout();

// The luma's step at the outline, in short arcs of an average that is blurred as `blur` says. It
// suits any ball whose centre is known, but is faint on a mirror.
[[nodiscard]] PatternLayout rim_layout(const Blur& blur, double radius_px);

// Where the ball mirrors the groove, which looks the same from all along it. `luma` is an average,
// whose highlights are left out.
[[nodiscard]] PatternLayout groove_layout(const cv::Mat1f& luma);

[[nodiscard]] PatternLayout joined(PatternLayout first, const PatternLayout& second);

// 1 less the correlation of the faces in two averages: up to 0.04 unless the ball is marked.
[[nodiscard]] double face_change(const Patch& early, const Patch& late);

}  // namespace slipfit
