// Round patches in which a frame differs from the empty scene, and how like a ball each is.
#pragma once

#include <opencv2/core.hpp>
#include <vector>

#include "tracking/free_ball/ball_look.h"

namespace slipfit {

struct Sighting {
  cv::Point2d centre;
  // The log of the odds that this is the ball rather than clutter, by its look alone: at most
  // `kPerfectLikeness`.
  double likeness = 0.0;
  int octave = 0;  // It is 2^octave times as large as the ball: a streak, or a ball come nearer.
  // What `Trails` adds: the thing that it seems to be, from frame to frame.
  int trail = -1;
  double trail_began = 0.0;
  cv::Point2d came_from;
};

inline constexpr double kPerfectLikeness = 5.0;

// How much brighter `picture` is than `empty`, as a factor.
[[nodiscard]] double light_gain(const cv::Mat& picture, const cv::Mat& empty);

// At most a hundred, the likeliest first. Both pictures are colour pictures.
[[nodiscard]] std::vector<Sighting> find_sightings(const cv::Mat& picture, const cv::Mat& empty,
                                                   const BallLook& look);

}  // namespace slipfit
