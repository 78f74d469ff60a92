// Chooses among the sightings of each frame the paths that balls could have taken.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tracking/free_ball/sightings.h"

namespace slipfit {

// A beam search over all balls at once, so that two never take the same sighting or pass through
// each other. Times are in frame periods.
class PathSearch {
 public:
  PathSearch(std::span<const cv::Point2d> starts, std::vector<double> radii_px, double time);

  // One list of sightings for each ball, with their trails.
  void advance(double time, std::span<const std::vector<Sighting>> sightings);

  // Settles on the best paths since the last call: [ball][frame], empty where it was not seen.
  [[nodiscard]] std::vector<std::vector<std::optional<Sighting>>> settle();

  struct Motion {
    cv::Point2d place;  // When it was last seen, which was at `time`.
    double time = 0.0;
    cv::Point2d velocity;
    cv::Point2d acceleration;
    int sightings = 1;  // Two tell the velocity, and three the acceleration.
    int octave = 0;
    int trail = -1;
    double usual_likeness = kPerfectLikeness;
    // The same three when it last looked or moved as expected. What was elsewhere by then is
    // another thing, even if faint clutter has since led towards it.
    cv::Point2d sure_place = place;
    double sure_time = time;
    cv::Point2d sure_velocity;
  };

 private:
  struct Hypothesis {
    double score = 0.0;
    std::vector<Motion> balls;
    int last_step = -1;
  };
  struct Step {
    int previous = -1;
    std::optional<Sighting> sighting;
  };

  void advance_ball(std::size_t ball, double time, const std::vector<Sighting>& sightings);
  void commit_to_past();
  [[nodiscard]] double cost_among_others(const Hypothesis& hypothesis, std::size_t ball,
                                         double time, const Sighting& sighting) const;

  std::vector<double> radii_px_;
  double latest_time_;
  std::vector<Hypothesis> beam_;  // The best first.
  std::vector<Step> steps_;
};

}  // namespace slipfit
