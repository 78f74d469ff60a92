#include "tracking/free_ball/trails.h"

#include <algorithm>
#include <cmath>

namespace slipfit {

void Trails::link(double time, std::vector<Sighting>& sightings) {
  constexpr double longest_absence = 3.0;
  // A ball that leaves a hand looks better than the hand did, and must not inherit its past.
  constexpr double clearly_likelier = 1.5;
  constexpr double learning_rate = 0.1;
  std::erase_if(trails_, [&](const Trail& trail) { return time - trail.time > longest_absence; });
  for (Sighting& sighting : sightings) {
    Trail* nearest = nullptr;
    double least_miss = 1.5 * radius_px_ * (1 << sighting.octave);
    for (Trail& trail : trails_) {
      if (trail.time == time || sighting.likeness > trail.usual_likeness + clearly_likelier)
        continue;
      const cv::Point2d expected = trail.latest.centre + trail.velocity * (time - trail.time);
      const double miss = cv::norm(sighting.centre - expected);
      if (miss >= least_miss) continue;
      least_miss = miss;
      nearest = &trail;
    }
    if (nearest == nullptr) {
      sighting.trail = trails_begun_++;
      sighting.trail_began = time;
      trails_.push_back({sighting, time, {}, sighting.likeness});
      continue;
    }
    sighting.trail = nearest->latest.trail;
    sighting.trail_began = nearest->latest.trail_began;
    const cv::Point2d velocity =
        (sighting.centre - nearest->latest.centre) / (time - nearest->time);
    *nearest = {sighting, time, 0.5 * (nearest->velocity + velocity),
                std::lerp(nearest->usual_likeness, sighting.likeness, learning_rate)};
  }
}

}  // namespace slipfit
