#include "tracking/segmentation/ball_motion.h"

#include <algorithm>
#include <cmath>

namespace slipfit {

BallMotion::BallMotion(const RoughPath& path)
    : start_(path.points.front().centre), radius_px_(path.radius_px) {
  const Pixel end = path.points.back().centre;
  const double length = std::max(std::hypot(end.x - start_.x, end.y - start_.y), 1.0);
  direction_ = {(end.x - start_.x) / length, (end.y - start_.y) / length};
  for (const PathPoint& detection : path.points) {
    frames_.push_back(detection.frame);
    distances_.push_back(((detection.centre.x - start_.x) * direction_.x +
                          (detection.centre.y - start_.y) * direction_.y) /
                         radius_px_);
  }
  // Long enough to span two detections, so that one that is off does not make a speed.
  speed_window_frames_ = 2.0 * (last_frame() - first_frame()) / static_cast<double>(frames_.size());
  fastest_frame_ = *std::ranges::max_element(frames_, {}, [&](double at) { return speed_at(at); });
  double quarter_frame = fastest_frame_;
  while (quarter_frame > first_frame() &&
         distance_at(quarter_frame) > distance_at(fastest_frame_) / 4.0) {
    quarter_frame -= 0.5;
  }
  rise_frames_ = fastest_frame_ - quarter_frame;
}

double BallMotion::distance_at(double frame) const {
  const auto next =
      static_cast<std::size_t>(std::ranges::upper_bound(frames_, frame) - frames_.begin());
  if (next == 0) return distances_.front();
  if (next == frames_.size()) return distances_.back();
  return std::lerp(distances_[next - 1], distances_[next],
                   (frame - frames_[next - 1]) / (frames_[next] - frames_[next - 1]));
}

Pixel BallMotion::place_at(double frame) const {
  const double along_px = distance_at(frame) * radius_px_;
  return {start_.x + along_px * direction_.x, start_.y + along_px * direction_.y};
}

double BallMotion::speed_at(double frame) const {
  const double from = std::max(frame - speed_window_frames_ / 2.0, first_frame());
  const double to = std::min(frame + speed_window_frames_ / 2.0, last_frame());
  return to > from ? (distance_at(to) - distance_at(from)) / (to - from) : 0.0;
}

double BallMotion::distance_from_line(Pixel place) const {
  return std::abs((place.x - start_.x) * direction_.y - (place.y - start_.y) * direction_.x) /
         radius_px_;
}

}  // namespace slipfit
