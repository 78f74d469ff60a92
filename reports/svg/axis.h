// A linear axis: its range, its place in the figure and its ticks.
#pragma once

#include <limits>
#include <string>
#include <vector>

namespace slipfit {

// The span of the values seen so far.
struct Extent {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void include(double value);  // Passes over what cannot be drawn.
  // With `share` of itself added at each end, and never empty.
  [[nodiscard]] Extent padded(double share) const;
  [[nodiscard]] double span() const { return high - low; }
};

// Finite, and so far from overflow that sums and differences are too.
[[nodiscard]] bool is_drawable(double value);

struct Tick {
  double value = 0.0;
  std::string label;
};

// At multiples of 1, 2 or 5 times a power of ten, about `count` of them and at least two.
[[nodiscard]] std::vector<Tick> ticks_within(const Extent& extent, double count,
                                             double smallest_step = 0.0);

struct Axis {
  Extent extent;
  double low_px = 0.0;  // Where extent.low lies.
  double high_px = 0.0;

  [[nodiscard]] double px(double value) const {
    return low_px + (value - extent.low) / extent.span() * (high_px - low_px);
  }
};

}  // namespace slipfit
