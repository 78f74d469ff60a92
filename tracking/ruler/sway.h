// Measures how the camera moved during a launch, and makes one steady picture of the scene.
#pragma once

#include <opencv2/core/mat.hpp>
#include <opencv2/core/matx.hpp>
#include <vector>

#include "base/geometry.h"
#include "tracking/ball/ball_path.h"
#include "tracking/clip.h"

namespace slipfit {

// The steady picture is the scene as the camera saw it in mid-launch. Frames are numbered as in
// the video, and pixels are those of the whole picture.
struct Sway {
  int first_frame = 0;
  std::vector<cv::Matx33d> steady_from_frame;  // From `first_frame` on; empty for a still camera.
  double largest_px = 0.0;

  [[nodiscard]] Pixel to_steady(int frame, Pixel in_frame) const;
  [[nodiscard]] Pixel to_frame(int frame, Pixel in_steady) const;
};

// From what stands still near the ball's path.
[[nodiscard]] Sway measure_sway(const Clip& clip, const BallPath& path);

// The luma of the steady picture without what moves: CV_32FC1, as large as the clip's region.
[[nodiscard]] cv::Mat steady_background(const Clip& clip, const BallPath& path, const Sway& sway);

}  // namespace slipfit
