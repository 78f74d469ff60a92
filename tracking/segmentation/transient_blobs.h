// What passes through a picture: patches that differ both from an earlier and from a later frame
// (the double difference of Kameda and Minoh, 1996). No model of the background is needed, and
// whatever comes and stays, or slides along itself as a rod does, is not seen.
#pragma once

#include <opencv2/core.hpp>
#include <vector>

#include "acquisition/video/video_source.h"

namespace slipfit {

// Lengths are in the video's pixels.
struct TransientBlob {
  int frame = 0;
  double time = 0.0;  // In frame periods.
  cv::Point2d in_frame;
  cv::Point2d centre;  // With the camera's motion taken out.
  double area = 0.0;
  cv::Matx22d covariance;
  // That of all the change that it is joined to: its own trail, or the arm that carries it.
  cv::Matx22d joined_covariance;
  double contrast = 0.0;
  bool may_be_shadow = false;  // It only dims what is behind it.
};

// A body shows if it moves by its own length between the frames that are compared. Its speed and
// the capture rate are unknown, so there are several time scales.
struct BlobSeries {
  int stride = 1;  // Between its samples, in frames.
  std::vector<std::vector<TransientBlob>> samples;
};

// Reads `range` once. `min_contrast` is in grey levels.
[[nodiscard]] std::vector<BlobSeries> find_transient_blobs(const VideoSource& video,
                                                           FrameRange range, double min_contrast);

}  // namespace slipfit
