// Chooses among the detections of each frame the paths that balls could have taken.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tracking/targets/detections.h"

namespace slipfit {

// A beam search over all balls at once, so that two never take the same detection or pass through
// each other. Times are in frame periods.
class PathSearch {
 public:
  PathSearch(std::span<const cv::Point2d> starts, std::vector<double> radii_px, double time);

  // One list of detections for each ball, with their tracklets.
  void advance(double time, std::span<const std::vector<BallDetection>> detections);

  // Settles on the best paths since the last call: [ball][frame], empty where it was not seen.
  [[nodiscard]] std::vector<std::vector<std::optional<BallDetection>>> settle();

  struct Motion {
    cv::Point2d position;  // When it was last seen, which was at `time`.
    double time = 0.0;
    cv::Point2d velocity;
    cv::Point2d acceleration;
    int detections = 1;  // Two tell the velocity, and three the acceleration.
    int octave = 0;
    int tracklet = -1;
    double usual_score = kPerfectScore;
    // The same three when it last looked or moved as expected. What was elsewhere by then is
    // another thing, even if faint clutter has since led towards it.
    cv::Point2d sure_position = position;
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
    std::optional<BallDetection> detection;
  };

  void advance_ball(std::size_t ball, double time, const std::vector<BallDetection>& detections);
  void commit_to_past();
  [[nodiscard]] double cost_among_others(const Hypothesis& hypothesis, std::size_t ball,
                                         double time, const BallDetection& detection) const;

  std::vector<double> radii_px_;
  double latest_time_;
  std::vector<Hypothesis> beam_;  // The best first.
  std::vector<Step> steps_;
};

}  // namespace slipfit
