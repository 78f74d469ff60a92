// Round patches in which a frame differs from the empty scene, and how like a ball each is.
#pragma once

#include <opencv2/core.hpp>
#include <vector>

#include "tracking/targets/ball_appearance.h"

namespace slipfit {

struct BallDetection {
  cv::Point2d centre;
  // The log of the odds that this is the ball rather than clutter, by its look alone: at most
  // `kPerfectScore`.
  double score = 0.0;
  int octave = 0;  // It is 2^octave times as large as the ball: a streak, or a ball come nearer.
  // What `Tracklets` adds: the thing that it seems to be, from frame to frame.
  int tracklet = -1;
  double tracklet_began = 0.0;
  cv::Point2d came_from;
};

inline constexpr double kPerfectScore = 5.0;

// How much brighter `picture` is than `empty`, as a factor.
[[nodiscard]] double light_gain(const cv::Mat& picture, const cv::Mat& empty);

// At most a hundred, the likeliest first. Both pictures are colour pictures.
[[nodiscard]] std::vector<BallDetection> find_detections(const cv::Mat& picture,
                                                         const cv::Mat& empty,
                                                         const BallAppearance& appearance);

}  // namespace slipfit
