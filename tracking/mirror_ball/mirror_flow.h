// How the picture in a mirror ball moves over the ball as the camera's view of it turns.
//
// A reflection slides forwards by about half the angle turned. A template that ignores this follows
// the ball smoothly, but reads long by radius / (2 * distance), about 1 %.
#pragma once

#include <opencv2/core/mat.hpp>

#include "tracking/mirror_ball/ball_view.h"

namespace slipfit {

// What is mirrored: things far away, such as lamps, or the groove and what lies along it.
enum class Mirrored { room, groove };

class MirrorFlow {
 public:
  // Nothing moves, as at the ball's outline.
  explicit MirrorFlow(const PatchGrid& grid);
  // For views from `first_angle_rad` to `last_angle_rad`; see BallView::angle_rad().
  MirrorFlow(const PatchGrid& grid, Mirrored mirrored, double first_angle_rad,
             double last_angle_rad);

  // The sample that shows, from `angle_rad`, what `sample` shows in the middle view.
  [[nodiscard]] cv::Point2f moved(cv::Point sample, double angle_rad) const {
    const auto turn = static_cast<float>(angle_rad - middle_angle_rad_);
    const cv::Vec4f& terms = terms_(sample);
    return {static_cast<float>(sample.x) + (terms[0] + terms[2] * turn) * turn,
            static_cast<float>(sample.y) + (terms[1] + terms[3] * turn) * turn};
  }

 private:
  cv::Mat4f terms_;  // The x and y of a quadratic that is exact in the first and the last view.
  double middle_angle_rad_ = 0.0;
};

}  // namespace slipfit
