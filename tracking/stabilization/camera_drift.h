// Follows a hand-held camera from frame to frame, by the whole of the image.
#pragma once

#include <opencv2/core.hpp>
#include <span>
#include <vector>

#include "base/geometry.h"
#include "tracking/image/homography.h"

namespace slipfit {

class CameraDrift {
 public:
  // `balls` are left out of the reference, lest the camera be thought to follow them.
  CameraDrift(const cv::Mat& reference_luma, std::span<const Circle> balls);

  // The affine map from the reference to the next frame. It is exactly the identity unless most of
  // the image says otherwise, and so always for a scene too plain to tell.
  [[nodiscard]] cv::Matx33d follow(const cv::Mat& luma);

  struct Feature {
    cv::Point2f place;
    cv::Point2f gradient;
    float value = 0.0F;
    int cell = 0;
  };

 private:
  std::vector<cv::Mat> detail_pyramid(const cv::Mat& luma) const;

  int factor_;
  std::vector<std::vector<Feature>> features_;  // By level, the finest first.
  cv::Matx33d latest_ = cv::Matx33d::eye();     // In pixels of the finest level.
};

// How far `map` moves the corner of an image that it moves most.
[[nodiscard]] double largest_shift(const cv::Matx33d& map, cv::Size size);

// Maps the pixels of a copy that is `factor` times smaller to those of its original.
[[nodiscard]] inline cv::Matx33d enlargement(int factor) {
  const double offset = 0.5 * (factor - 1);
  return {1.0 * factor, 0.0, offset, 0.0, 1.0 * factor, offset, 0.0, 0.0, 1.0};
}

}  // namespace slipfit
