// Projective maps between images.
#pragma once

#include <opencv2/core.hpp>

namespace slipfit {

[[nodiscard]] inline cv::Point2d mapped(const cv::Matx33d& map, cv::Point2d point) {
  const cv::Vec3d result = map * cv::Vec3d(point.x, point.y, 1.0);
  return {result[0] / result[2], result[1] / result[2]};
}

[[nodiscard]] inline cv::Matx33d translation(cv::Point2d by) {
  return {1, 0, by.x, 0, 1, by.y, 0, 0, 1};
}

}  // namespace slipfit
