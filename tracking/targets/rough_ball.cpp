#include "tracking/targets/rough_ball.h"

namespace slipfit {
namespace {

using SightedPath = std::span<const std::optional<BallDetection>>;

// The nearest frame with a detection, in the direction of `step`.
std::optional<int> sighted_neighbour(SightedPath path, int at, int step) {
  constexpr int kFarthest = 2;
  for (int other = at + step; std::abs(other - at) <= kFarthest; other += step) {
    if (other >= 0 && other < std::ssize(path) && path[other]) return other;
  }
  return std::nullopt;
}

}  // namespace

std::vector<RoughBall> rough_positions(SightedPath path, int at, std::span<const FrameEntry> frames,
                                       double radius_px) {
  const auto ticks = [&](int from, int to) {
    return static_cast<double>(frames[to].tick - frames[from].tick);
  };
  const auto velocity = [&](int from, int to) {
    return (path[to]->centre - path[from]->centre) / ticks(from, to);
  };
  const std::optional<int> earlier = sighted_neighbour(path, at, -1);
  const std::optional<int> later = sighted_neighbour(path, at, 1);
  if (!earlier || !later) {
    if (!path[at]) return {};
    const std::optional<int> only = earlier ? earlier : later;
    return {{*path[at], radius_px, only ? velocity(at, *only) : cv::Point2d()}};
  }
  if (!path[at]) {
    const cv::Point2d mean = velocity(*earlier, *later);
    const cv::Point2d between = path[*earlier]->centre + mean * ticks(*earlier, at);
    // A video that was converted to a higher rate repeats some of its pictures.
    return {{.detection = {between}, .radius_px = radius_px, .velocity = mean, .in_line = true},
            {{path[*earlier]->centre}, radius_px, mean},
            {{path[*later]->centre}, radius_px, mean}};
  }
  const cv::Point2d before = velocity(*earlier, at);
  const cv::Point2d after = velocity(at, *later);
  // In a bounce the mean of the two hops says nothing of the streak.
  const cv::Point2d longer = cv::norm(before) > cv::norm(after) ? before : after;
  RoughBall ball{*path[at], radius_px, 0.5 * (before.dot(after) > 0.0 ? before + after : longer),
                 cv::norm(after - before)};
  const double speed = cv::norm(ball.velocity);
  ball.in_line = speed > 0.2 * radius_px && ball.swerve < 0.5 * speed;
  return {ball};
}

}  // namespace slipfit
