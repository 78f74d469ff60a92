// What a ball looks like, and where it lingers.
#pragma once

#include <opencv2/core.hpp>
#include <optional>

namespace slipfit {

struct BallAppearance {
  double radius_px = 0.0;
  cv::Mat core;  // A colour picture of the square within the ball.
  cv::Vec3f colour;
  float texture = 0.0F;   // The RMS colour distance of the core from `colour`,
  float contrast = 0.0F;  // and from the ball's surroundings.
};

[[nodiscard]] BallAppearance appearance_of(const cv::Mat& picture, cv::Point2d centre,
                                           double radius_px);

// The look of a plain ball of this colour, in the same surroundings.
[[nodiscard]] BallAppearance recoloured(BallAppearance appearance, const cv::Vec3f& colour);

// A ball that rests or creeps would stay in the median of the frames. This marks where it may be
// in one of them: wherever the picture is more like the ball than in the first frame, and where
// the ball was in the first frame for as long as it still looks the same there.
class Lingering {
 public:
  Lingering(const BallAppearance& appearance, const cv::Mat& first,
            std::optional<cv::Point2d> start);
  void mark(const cv::Mat& picture, cv::Mat& mask) const;

 private:
  cv::Mat mismatch(const cv::Mat& picture) const;

  BallAppearance appearance_;
  cv::Mat limit_;  // The mismatch below which the ball counts as present, at each position.
};

}  // namespace slipfit
