// Judges one spot of the previews that may be an LED switching.
#pragma once

#include <cstddef>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "tracking/image/previews.h"

namespace slipfit {

inline constexpr int kFadePreviews = 2;  // A slow LED takes 20 ms to fade.
inline constexpr int kSidePreviews = 9;  // Judged on either side of a step.

// The previews on the lit and the dark side of a step, counted from it. Past the ends of
// `previews` the scene stands still.
struct StepSides {
  std::span<const Preview> previews;
  std::ptrdiff_t last_before = 0;
  bool comes_on = false;

  [[nodiscard]] const Preview& lit(int k) const { return side(comes_on, k); }
  [[nodiscard]] const Preview& dark(int k) const { return side(!comes_on, k); }
  [[nodiscard]] const Preview& side(bool after, int k) const;
};

// The tidiness of a spot that is lit before and dark after, whatever passes in front of it.
inline constexpr double kCoveredTidiness = 0.5;

// In pixels and levels of the previews.
struct Spot {
  Circle place;  // With the part that a passing rod hides at the step.
  double lit_level = 0.0;
  double height = 0.0;    // Of the step.
  double tidiness = 0.0;  // 1 for a compact spot, two flat levels, a sudden step, a calm ring.
};

// The spot about `peak`, which is then cleared in `change`, the lasting change of each pixel.
[[nodiscard]] Spot take_spot(const StepSides& sides, cv::Mat& change, cv::Point peak);

}  // namespace slipfit
