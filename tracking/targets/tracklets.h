// Links detections from frame to frame, whatever the ball does. A thing that was in view while the
// ball was seen elsewhere is not the ball, however like it, and however long the ball is then
// hidden.
#pragma once

#include <span>
#include <vector>

#include "tracking/targets/detections.h"

namespace slipfit {

class Tracklets {
 public:
  explicit Tracklets(double radius_px) : radius_px_(radius_px) {}

  // Sets each detection's `tracklet` and `tracklet_began`. `next` are those of the frame after.
  void link(double time, std::span<BallDetection> detections, std::span<const BallDetection> next);

 private:
  struct Tracklet {
    BallDetection latest;
    double time = 0.0;
    cv::Point2d velocity;
    double usual_score = 0.0;
  };

  Tracklet* nearest_tracklet(double time, const BallDetection& detection);
  Tracklet* tracklet_in_line(double time, const BallDetection& detection,
                             std::span<const BallDetection> next);
  double beginning_of_whole(double time, const BallDetection& part) const;

  double radius_px_;
  std::vector<Tracklet> tracklets_;
  int tracklets_begun_ = 0;
};

}  // namespace slipfit
