// How the camera moved during a launch.
#pragma once

#include <algorithm>
#include <opencv2/core.hpp>
#include <vector>

#include "base/geometry.h"
#include "tracking/image/homography.h"

namespace slipfit {

// Frames are numbered as in the video, and pixels are those of the whole image.
struct CameraMotion {
  int first_frame = 0;
  // Homographies, from `first_frame` on; empty for a still camera.
  std::vector<cv::Matx33d> reference_from_frame;
  double largest_px = 0.0;

  [[nodiscard]] bool is_still() const { return reference_from_frame.empty(); }
  [[nodiscard]] Pixel to_reference(int frame, Pixel in_frame) const {
    return is_still() ? in_frame : apply(homography(frame), in_frame);
  }
  [[nodiscard]] Pixel to_frame(int frame, Pixel in_reference) const {
    return is_still() ? in_reference : apply(homography(frame).inv(), in_reference);
  }

 private:
  [[nodiscard]] const cv::Matx33d& homography(int frame) const {
    const int last = static_cast<int>(reference_from_frame.size()) - 1;
    return reference_from_frame[std::clamp(frame - first_frame, 0, last)];
  }
  static Pixel apply(const cv::Matx33d& homography, Pixel pixel) {
    const cv::Point2d point = mapped(homography, {pixel.x, pixel.y});
    return {point.x, point.y};
  }
};

}  // namespace slipfit
