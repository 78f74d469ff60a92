// Links sightings from frame to frame by nearness alone. A thing that was in view while the ball
// was seen elsewhere is not the ball, however like it, and however long the ball is then hidden.
#pragma once

#include <vector>

#include "tracking/free_ball/sightings.h"

namespace slipfit {

class Trails {
 public:
  explicit Trails(double radius_px) : radius_px_(radius_px) {}

  // Sets each sighting's `trail` and `trail_began`.
  void link(double time, std::vector<Sighting>& sightings);

 private:
  struct Trail {
    Sighting latest;
    double time = 0.0;
    cv::Point2d velocity;
    double usual_likeness = 0.0;
  };

  double radius_px_;
  std::vector<Trail> trails_;
  int trails_begun_ = 0;
};

}  // namespace slipfit
