// Turns one ball's sightings into measured centres, learning its size and blur on the way.
#pragma once

#include <deque>
#include <optional>
#include <span>

#include "acquisition/video/video_frame.h"
#include "tracking/free_ball/outline_fit.h"
#include "tracking/free_ball/sightings.h"
#include "tracking/free_ball/track_balls.h"

namespace slipfit {

// A ball as the search found it in one frame.
struct RoughBall {
  Sighting sighting;
  cv::Point2d velocity;  // In pixels a frame.
  double swerve = 0.0;   // By how much the velocity changes in this frame.
  double radius_px = 0.0;
};

// A frame, and the empty scene behind it.
struct Backdrop {
  const VideoFrame& frame;
  const cv::Mat& empty;
  cv::Matx33d empty_from_frame;
  double gain = 1.0;  // Of the frame's light over the empty scene's.
};

class BallGauge {
 public:
  explicit BallGauge(double radius_px) : usual_{.radius_px = radius_px} {}

  // Tries sizes about the user's. Call it on a few frames before measuring any.
  void learn_size(const Backdrop& backdrop, const RoughBall& ball,
                  std::span<const RoughBall> others);

  // Empty if what is there does not look like the ball after all.
  [[nodiscard]] std::optional<BallPoint> measure(const Backdrop& backdrop, const RoughBall& ball,
                                                 std::span<const RoughBall> others);

  [[nodiscard]] double radius_px() const { return usual_.radius_px; }

 private:
  std::optional<OutlineFit> fit(const Backdrop& backdrop, const RoughBall& ball,
                                std::span<const RoughBall> others, double radius_px,
                                double radius_doubt) const;
  void remember(const OutlineFit& fit, const RoughBall& ball);

  Outline usual_;
  double exposure_share_ = 0.5;  // Of a frame period.
  std::deque<double> radii_px_;  // The latest good values of each.
  std::deque<double> edges_px_;
  std::deque<double> exposure_shares_;
};

}  // namespace slipfit
