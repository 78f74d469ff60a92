// Where bodies are in each frame of a video.
#pragma once

#include <opencv2/core/matx.hpp>
#include <optional>
#include <vector>

#include "base/finding.h"
#include "base/geometry.h"

namespace slipfit {

struct BodyPoint {
  Target body;            // In the frame as displayed: the camera's motion is not removed.
  double sigma_px = 0.0;  // Standard uncertainty of each coordinate of its centre.
};

struct BodyTracks {
  FrameRange range;  // As asked, cut to the frames that the video has.
  // points[body][frame - range.first], empty where the body was not seen.
  std::vector<std::vector<std::optional<BodyPoint>>> points;
  // The camera's motion: from each frame's pixels to those of frame range.first. Empty if the
  // camera stood still.
  std::vector<cv::Matx33d> reference_from_frame;
  // The video's own, and camera_moved, damaged_file, body_found, not_round and track_slipped.
  std::vector<Finding> findings;
};

}  // namespace slipfit
