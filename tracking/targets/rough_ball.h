// Where to measure a ball in one frame, going by the path that the search found.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "acquisition/video/video_source.h"
#include "tracking/targets/detections.h"

namespace slipfit {

struct RoughBall {
  BallDetection detection;
  double radius_px = 0.0;
  cv::Point2d velocity;  // In pixels a frame.
  double swerve = 0.0;   // By how much the velocity changes in this frame.
  bool in_line = false;  // It moves, and lies between its detections before and after.
};

// The detection in frame `at`. Where a frame or two lack one, the positions worth a closer
// appearance, the likeliest first; their score is 0. `frames` begin where `path` does.
[[nodiscard]] std::vector<RoughBall> rough_positions(
    std::span<const std::optional<BallDetection>> path, int at, std::span<const FrameEntry> frames,
    double radius_px);

}  // namespace slipfit
