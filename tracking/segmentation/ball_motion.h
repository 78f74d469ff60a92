// How far along its line a ball is in each frame, from rough detections.
#pragma once

#include <vector>

#include "base/geometry.h"
#include "tracking/image/rough_path.h"

namespace slipfit {

// Lengths are in radii of the ball, from its first detection; times are in frames.
class BallMotion {
 public:
  explicit BallMotion(const RoughPath& path);  // It has two detections or more.

  [[nodiscard]] Pixel direction() const { return direction_; }
  [[nodiscard]] double first_frame() const { return frames_.front(); }
  [[nodiscard]] double last_frame() const { return frames_.back(); }

  // Before the first detection and after the last, the ball is taken to stand still.
  [[nodiscard]] double distance_at(double frame) const;
  [[nodiscard]] Pixel place_at(double frame) const;
  [[nodiscard]] double speed_at(double frame) const;

  // The leading ball is fastest within a few frames of the detachment.
  [[nodiscard]] double fastest_frame() const { return fastest_frame_; }
  // The time from a quarter of the distance at fastest_frame() to all of it. The release came 2
  // such times before fastest_frame() without friction, and 3 or 4 if the body nearly sticks.
  [[nodiscard]] double rise_frames() const { return rise_frames_; }

  [[nodiscard]] double distance_from_line(Pixel place) const;

 private:
  Pixel start_;
  Pixel direction_;
  double radius_px_;
  std::vector<double> frames_;
  std::vector<double> distances_;
  double speed_window_frames_ = 0.0;
  double fastest_frame_ = 0.0;
  double rise_frames_ = 0.0;
};

}  // namespace slipfit
