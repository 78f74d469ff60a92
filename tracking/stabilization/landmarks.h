// Small patches of the scene that can be found again in other frames.
#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "tracking/image/travel_line.h"

namespace slipfit {

class Landmark {
 public:
  static constexpr int kSide = 24;

  // The patch with this top-left pixel, which lies a pixel or more inside `luma`.
  Landmark(const cv::Mat& luma, cv::Point corner);

  [[nodiscard]] cv::Point2d centre() const { return centre_; }
  // Its centre in another frame, whatever that frame's brightness, from a guess within about a
  // pixel (Lucas and Kanade's method). Empty if it is covered there.
  [[nodiscard]] std::optional<cv::Point2d> follow(const cv::Mat& luma, cv::Point2d guess) const;
  // The same, from a guess within `reach_px`. Far slower.
  [[nodiscard]] std::optional<cv::Point2d> search(const cv::Mat& luma, cv::Point2d guess,
                                                  int reach_px) const;

 private:
  cv::Point2d centre_;
  cv::Mat patch_;    // With mean 0 and norm 1.
  cv::Mat shift_x_;  // Its dot product with a displaced patch is the displacement.
  cv::Mat shift_y_;
};

// Patches with contrast in both directions, spread along the line and close to it, so that they lie
// at about the ball's depth. `axes` are in pixels of `luma`.
[[nodiscard]] std::vector<Landmark> choose_landmarks(const cv::Mat& luma, const ImageAxes& axes,
                                                     double ball_radius_px);

}  // namespace slipfit
