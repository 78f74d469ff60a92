// Looks at the ball along the ray through its centre, so that it is a unit disc in every frame,
// whatever the lens and the way the camera was held.
//
// Places on the ball are (a, b), in radii: a points along the travel, b across it and downwards.
#pragma once

#include <array>
#include <opencv2/core/mat.hpp>

#include "base/geometry.h"
#include "tracking/image/clip.h"
#include "tracking/scene/line_scale.h"

namespace slipfit {

struct BallOptics {
  LineScale scale;
  double radius_m = 0.0;
  double handedness = 1.0;  // b runs along handedness * (ray x a).
};

// From (a, b) to the pixels of one frame.
class BallView {
 public:
  BallView(const BallOptics& optics, int frame, Pixel centre);

  [[nodiscard]] Pixel pixel(cv::Point2d place) const;
  [[nodiscard]] double radius_px() const;
  // Of the ray, from square to the groove; it grows as the ball travels.
  [[nodiscard]] double angle_rad() const { return angle_rad_; }

 private:
  // Of 1, a, b, a², ab and b². The squares carry perspective, worth 0.01 radii at the rim.
  std::array<cv::Point2d, 6> terms_;
  double angle_rad_ = 0.0;
};

// Evenly spaced places, with (0, 0) in the middle.
struct PatchGrid {
  int per_radius = 0;
  int half_width = 0;  // In samples.
  int half_height = 0;

  [[nodiscard]] cv::Size size() const { return {2 * half_width + 1, 2 * half_height + 1}; }
  [[nodiscard]] cv::Point2d place(int x, int y) const {
    return cv::Point2d(x - half_width, y - half_height) / per_radius;
  }
  [[nodiscard]] cv::Point2d sample(cv::Point2d place) const {
    return place * per_radius + cv::Point2d(half_width, half_height);
  }
};

// The luma above black, then red and blue less the luma, in grey levels.
using ColourPlanes = std::array<cv::Mat1f, 3>;

// Of the clip's frame `frame`. Beyond the clip's region, its edge is repeated.
[[nodiscard]] ColourPlanes sample_patch(const Clip& clip, const VideoFrame& frame,
                                        const BallView& view, const PatchGrid& grid,
                                        std::size_t planes = 3);

// Keeps a place short of the last pixel, whose neighbour would be read too.
inline constexpr float kJustOverOne = 1.001F;

// Bilinear. Beyond the plane, its edge is repeated.
template <typename T>
[[nodiscard]] inline float value_at(const cv::Mat_<T>& plane, float x, float y) {
  x = std::min(std::max(x, 0.0F), static_cast<float>(plane.cols) - kJustOverOne);
  y = std::min(std::max(y, 0.0F), static_cast<float>(plane.rows) - kJustOverOne);
  const int column = static_cast<int>(x);
  const int row = static_cast<int>(y);
  const float right = x - static_cast<float>(column);
  const T* upper = plane[row] + column;
  const T* lower = plane[row + 1] + column;
  const float top = upper[0] + right * static_cast<float>(upper[1] - upper[0]);
  const float bottom = lower[0] + right * static_cast<float>(lower[1] - lower[0]);
  return top + (y - static_cast<float>(row)) * (bottom - top);
}

template <typename T>
[[nodiscard]] inline float value_at(const cv::Mat_<T>& plane, cv::Point2f at) {
  return value_at(plane, at.x, at.y);
}

}  // namespace slipfit
