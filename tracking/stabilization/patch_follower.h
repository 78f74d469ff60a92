// Cuts the same part of the scene out of each frame, however the camera sways.
#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "acquisition/video/video_frame.h"
#include "base/geometry.h"
#include "tracking/stabilization/landmarks.h"

namespace slipfit {

class PatchFollower {
 public:
  // `centre` is a pixel of the first frame that next() is given.
  PatchFollower(Pixel centre, int picture_width, int picture_height);

  // CV_8UC3, square, about an eighth of the image across, and shrunk if the image is large.
  // Beyond the image's edge its last pixels are repeated.
  [[nodiscard]] cv::Mat next(const VideoFrame& frame);

  // From a patch to the first frame.
  [[nodiscard]] Circle to_picture(const Circle& in_patch) const;

 private:
  // A landmark, and the way from it to the patch's centre.
  struct Anchor {
    Landmark landmark;
    cv::Point2d to_centre;
  };

  void choose_anchors(const cv::Mat& luma);
  void follow(const cv::Mat& luma);

  cv::Point start_;
  cv::Point2d centre_;
  int factor_;
  int reach_px_;  // From a patch's centre to its edge, in the image.
  std::vector<Anchor> anchors_;
  int frames_until_renewal_ = 0;
};

}  // namespace slipfit
