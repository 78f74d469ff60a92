#include "tracking/free_ball/trails.h"

#include <algorithm>
#include <cmath>

namespace slipfit {
namespace {

// A ball that leaves a hand looks better than the hand did, and must not inherit its past.
constexpr double kClearlyLikelier = 1.5;

}  // namespace

Trails::Trail* Trails::nearest_trail(double time, const Sighting& sighting) {
  Trail* nearest = nullptr;
  double least_miss = 1.5 * radius_px_ * (1 << sighting.octave);
  for (Trail& trail : trails_) {
    if (trail.time == time || sighting.likeness > trail.usual_likeness + kClearlyLikelier) continue;
    const cv::Point2d expected = trail.latest.centre + trail.velocity * (time - trail.time);
    const double miss = cv::norm(sighting.centre - expected);
    if (miss >= least_miss) continue;
    least_miss = miss;
    nearest = &trail;
  }
  return nearest;
}

// A fast thing is near none of its other sightings, but half way between two of them.
Trails::Trail* Trails::trail_in_line(double time, const Sighting& sighting,
                                     std::span<const Sighting> next) {
  constexpr double kLeastLikeness = 2.0;  // Fainter ones are so many that some are always in line.
  constexpr double kFastestRadii = 15.0;
  const auto is_alike = [&](const Sighting& other) {
    return std::min(other.likeness, sighting.likeness) > kLeastLikeness &&
           std::abs(other.likeness - sighting.likeness) < kClearlyLikelier;
  };
  for (Trail& trail : trails_) {
    const cv::Point2d hop = sighting.centre - trail.latest.centre;
    if (trail.time != time - 1.0 || cv::norm(hop) > kFastestRadii * radius_px_) continue;
    const auto goes_on = [&](const Sighting& later) {
      return is_alike(later) && cv::norm(later.centre - sighting.centre - hop) < radius_px_;
    };
    if (is_alike(trail.latest) && std::ranges::any_of(next, goes_on)) {
      trail.velocity = hop;
      return &trail;
    }
  }
  return nullptr;
}

// A large thing, such as a hand, gives several sightings that come and go. They are as old as it.
double Trails::beginning_of_whole(double time, const Sighting& part) const {
  double began = time;
  for (const Trail& trail : trails_) {
    const double reach = 1.5 * radius_px_ * (1 << std::max(part.octave, trail.latest.octave));
    if (trail.time == time && cv::norm(part.centre - trail.latest.centre) < reach) {
      began = std::min(began, trail.latest.trail_began);
    }
  }
  return began;
}

void Trails::link(double time, std::span<Sighting> sightings, std::span<const Sighting> next) {
  constexpr double kLongestAbsence = 3.0;
  constexpr double kLearningRate = 0.1;
  std::erase_if(trails_, [&](const Trail& trail) { return time - trail.time > kLongestAbsence; });
  for (Sighting& sighting : sightings) {
    Trail* trail = nearest_trail(time, sighting);
    if (trail == nullptr) trail = trail_in_line(time, sighting, next);
    if (trail == nullptr) {
      sighting.trail = trails_begun_++;
      sighting.trail_began = beginning_of_whole(time, sighting);
      trails_.push_back({sighting, time, {}, sighting.likeness});
      continue;
    }
    sighting.trail = trail->latest.trail;
    sighting.trail_began = trail->latest.trail_began;
    sighting.came_from = trail->latest.centre;
    const cv::Point2d velocity = (sighting.centre - trail->latest.centre) / (time - trail->time);
    *trail = {sighting, time, 0.5 * (trail->velocity + velocity),
              std::lerp(trail->usual_likeness, sighting.likeness, kLearningRate)};
  }
}

}  // namespace slipfit
