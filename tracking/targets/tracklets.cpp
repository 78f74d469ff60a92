#include "tracking/targets/tracklets.h"

#include <algorithm>
#include <cmath>

namespace slipfit {
namespace {

// A ball that leaves a hand looks better than the hand did, and must not inherit its past.
constexpr double kClearlyLikelier = 1.5;

}  // namespace

Tracklets::Tracklet* Tracklets::nearest_tracklet(double time, const BallDetection& detection) {
  Tracklet* nearest = nullptr;
  double least_miss = 1.5 * radius_px_ * (1 << detection.octave);
  for (Tracklet& tracklet : tracklets_) {
    if (tracklet.time == time || detection.score > tracklet.usual_score + kClearlyLikelier)
      continue;
    const cv::Point2d expected =
        tracklet.latest.centre + tracklet.velocity * (time - tracklet.time);
    const double miss = cv::norm(detection.centre - expected);
    if (miss >= least_miss) continue;
    least_miss = miss;
    nearest = &tracklet;
  }
  return nearest;
}

// A fast thing is near none of its other detections, but half way between two of them.
Tracklets::Tracklet* Tracklets::tracklet_in_line(double time, const BallDetection& detection,
                                                 std::span<const BallDetection> next) {
  constexpr double kMinScore = 2.0;  // Fainter ones are so many that some are always in line.
  constexpr double kFastestRadii = 15.0;
  const auto is_alike = [&](const BallDetection& other) {
    return std::min(other.score, detection.score) > kMinScore &&
           std::abs(other.score - detection.score) < kClearlyLikelier;
  };
  for (Tracklet& tracklet : tracklets_) {
    const cv::Point2d hop = detection.centre - tracklet.latest.centre;
    if (tracklet.time != time - 1.0 || cv::norm(hop) > kFastestRadii * radius_px_) continue;
    const auto goes_on = [&](const BallDetection& later) {
      return is_alike(later) && cv::norm(later.centre - detection.centre - hop) < radius_px_;
    };
    if (is_alike(tracklet.latest) && std::ranges::any_of(next, goes_on)) {
      tracklet.velocity = hop;
      return &tracklet;
    }
  }
  return nullptr;
}

// A large thing, such as a hand, gives several detections that come and go. They are as old as it.
double Tracklets::beginning_of_whole(double time, const BallDetection& part) const {
  double began = time;
  for (const Tracklet& tracklet : tracklets_) {
    const double reach = 1.5 * radius_px_ * (1 << std::max(part.octave, tracklet.latest.octave));
    if (tracklet.time == time && cv::norm(part.centre - tracklet.latest.centre) < reach) {
      began = std::min(began, tracklet.latest.tracklet_began);
    }
  }
  return began;
}

void Tracklets::link(double time, std::span<BallDetection> detections,
                     std::span<const BallDetection> next) {
  constexpr double kLongestAbsence = 3.0;
  constexpr double kLearningRate = 0.1;
  std::erase_if(tracklets_,
                [&](const Tracklet& tracklet) { return time - tracklet.time > kLongestAbsence; });
  for (BallDetection& detection : detections) {
    Tracklet* tracklet = nearest_tracklet(time, detection);
    if (tracklet == nullptr) tracklet = tracklet_in_line(time, detection, next);
    if (tracklet == nullptr) {
      detection.tracklet = tracklets_begun_++;
      detection.tracklet_began = beginning_of_whole(time, detection);
      tracklets_.push_back({detection, time, {}, detection.score});
      continue;
    }
    detection.tracklet = tracklet->latest.tracklet;
    detection.tracklet_began = tracklet->latest.tracklet_began;
    detection.came_from = tracklet->latest.centre;
    const cv::Point2d velocity =
        (detection.centre - tracklet->latest.centre) / (time - tracklet->time);
    *tracklet = {detection, time, 0.5 * (tracklet->velocity + velocity),
                 std::lerp(tracklet->usual_score, detection.score, kLearningRate)};
  }
}

}  // namespace slipfit
