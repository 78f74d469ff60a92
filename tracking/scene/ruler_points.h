// Finds a metric ruler along the body's path, and measures points on its ticks and its edge.
#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <span>
#include <vector>

#include "tracking/scene/ruler_map.h"
#include "tracking/scene/tick_seed.h"

namespace slipfit {

// x grows in the direction of the search's axes, from a tick near the middle of the body's travel.
struct RulerPoints {
  std::vector<RulerPoint> ticks;  // Two or three a cell, at different distances from the edge.
  std::vector<RulerPoint> edge;   // One a cell, in order; sigma_px is across the ruler.
  double edge_u_px = 0.0;         // The error across the ruler that all of `edge` share.
  double to_centimetre_mm = 0.0;  // From each point's x to a 10 mm tick: 0 or 5.
  bool resolves_millimetres = false;
  bool from_marks = false;  // They are only the user's two marks.
};

// The mean over its length.
[[nodiscard]] inline double px_per_mm_of(const RulerPoints& points) {
  const auto& edge = points.edge;
  return cv::norm(edge.back().place - edge.front().place) / (edge.back().x_mm - edge.front().x_mm);
}

// Tries the searches in turn on `image` (CV_32FC1). Empty if none leads to a graduation in
// millimetres that is at least 10 cm long. One whose millimetres are blurred away counts only at
// about the first search's scale.
[[nodiscard]] std::optional<RulerPoints> find_ruler_points(const cv::Mat& image,
                                                           std::span<const SeedSearch> searches);

}  // namespace slipfit
