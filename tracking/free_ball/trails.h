// Links sightings from frame to frame, whatever the ball does. A thing that was in view while the
// ball was seen elsewhere is not the ball, however like it, and however long the ball is then
// hidden.
#pragma once

#include <span>
#include <vector>

#include "tracking/free_ball/sightings.h"

namespace slipfit {

class Trails {
 public:
  explicit Trails(double radius_px) : radius_px_(radius_px) {}

  // Sets each sighting's `trail` and `trail_began`. `next` are those of the frame after.
  void link(double time, std::span<Sighting> sightings, std::span<const Sighting> next);

 private:
  struct Trail {
    Sighting latest;
    double time = 0.0;
    cv::Point2d velocity;
    double usual_likeness = 0.0;
  };

  Trail* nearest_trail(double time, const Sighting& sighting);
  Trail* trail_in_line(double time, const Sighting& sighting, std::span<const Sighting> next);
  double beginning_of_whole(double time, const Sighting& part) const;

  double radius_px_;
  std::vector<Trail> trails_;
  int trails_begun_ = 0;
};

}  // namespace slipfit
