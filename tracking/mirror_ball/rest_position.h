// Where the ball lay before it was let go.
#pragma once

#include <optional>
#include <span>

namespace slipfit {

struct GroovePoint {
  double frame = 0.0;
  double along_m = 0.0;
  double sigma_m = 0.0;
};

// From the last frames before `release_frame`. Without those, from the start of the motion.
// `points` are in order of time, and there is at least one.
[[nodiscard]] double rest_position_m(std::span<const GroovePoint> points,
                                     std::optional<double> release_frame);

}  // namespace slipfit
