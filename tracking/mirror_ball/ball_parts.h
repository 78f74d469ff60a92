// The parts of the ball's picture that each tell its position, clear of the nut and the rod.
#pragma once

#include "tracking/mirror_ball/ball_patches.h"
#include "tracking/mirror_ball/cell_template.h"

namespace slipfit {

// The middle, which mirrors the room and its lamps, in cells small enough to set a finger aside.
[[nodiscard]] TemplateLayout face_layout(double weight = 1.0);

// The lamps' images in the average `luma`. The most precise, but lamps that are near read short.
[[nodiscard]] TemplateLayout lamps_layout(const cv::Mat1f& luma);

// A broad ring about the outline, by its colour above all. It finds a dull ball from afar.
[[nodiscard]] TemplateLayout ring_layout();

// The same by its colour alone, which no shadow moves.
[[nodiscard]] TemplateLayout hue_layout();

// The luma's step at the outline, in short arcs of an average that is blurred as `blur` says. It
// suits any ball whose centre is known, but is faint on a mirror.
[[nodiscard]] TemplateLayout rim_layout(const Blur& blur, double radius_px);

// Where the ball mirrors the groove, which looks the same from all along it. `luma` is an average,
// whose highlights are left out.
[[nodiscard]] TemplateLayout groove_layout(const cv::Mat1f& luma);

[[nodiscard]] TemplateLayout joined(TemplateLayout first, const TemplateLayout& second);

// 1 less the correlation of the faces in two averages: up to 0.04 unless the ball is marked.
[[nodiscard]] double face_change(const ColourPlanes& early, const ColourPlanes& late);

}  // namespace slipfit
