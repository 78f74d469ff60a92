#include "tracking/image/travel_line.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace slipfit {

TravelLine travel_line(std::span<const PathPoint> detections) {
  cv::Point2d mean;
  for (const auto& detection : detections) mean += to_point(detection.centre);
  mean /= static_cast<double>(detections.size());
  double xx_less_yy = 0.0;
  double xy = 0.0;
  for (const auto& detection : detections) {
    const cv::Point2d offset = to_point(detection.centre) - mean;
    xx_less_yy += offset.x * offset.x - offset.y * offset.y;
    xy += offset.x * offset.y;
  }
  const double angle = 0.5 * std::atan2(2.0 * xy, xx_less_yy);
  ImageAxes axes{mean, {std::cos(angle), std::sin(angle)}};
  const cv::Point2d first = to_point(detections.front().centre);
  const cv::Point2d last = to_point(detections.back().centre);
  if (axes.u_of(last) < axes.u_of(first)) axes.along = -axes.along;
  axes.origin = axes.at(axes.u_of((first + last) / 2.0), 0.0);
  return {axes, axes.u_of(last) - axes.u_of(first)};
}

// The line is chosen by consensus (Fischler and Bolles, 1981) among evenly spaced points.
RoughPath straight_part(RoughPath path) {
  constexpr std::size_t kTrialsEachWay = 24;
  const double tolerance_px = std::max(0.25 * path.radius_px, 2.0);
  std::vector<cv::Point2d> spaced{to_point(path.points.front().centre)};
  for (const PathPoint& point : path.points) {
    if (cv::norm(to_point(point.centre) - spaced.back()) > tolerance_px)
      spaced.push_back(to_point(point.centre));
  }
  ImageAxes best;
  std::ptrdiff_t best_count = 0;
  const std::size_t stride = spaced.size() / kTrialsEachWay + 1;
  for (std::size_t i = 0; i < spaced.size(); i += stride) {
    for (std::size_t j = i + stride; j < spaced.size(); j += stride) {
      const cv::Point2d span = spaced[j] - spaced[i];
      const ImageAxes axes{spaced[i], span / cv::norm(span)};
      const auto count = std::ranges::count_if(
          spaced, [&](cv::Point2d point) { return std::abs(axes.v_of(point)) < tolerance_px; });
      if (count <= best_count) continue;
      best_count = count;
      best = axes;
    }
  }
  if (best_count == 0) return path;
  std::erase_if(path.points, [&](const PathPoint& point) {
    return std::abs(best.v_of(to_point(point.centre))) >= tolerance_px;
  });
  const auto [lowest, highest] = std::ranges::minmax_element(
      path.points, {}, [&](const PathPoint& point) { return best.u_of(to_point(point.centre)); });
  path.points = {std::min(lowest, highest), std::max(lowest, highest) + 1};
  return path;
}

cv::Point2d upward_direction(const RoughPath& path) {
  const cv::Point2d across = travel_line(path.points).axes.across();
  const cv::Point2d rod = to_point(path.upward);
  const cv::Point2d up = rod == cv::Point2d() ? cv::Point2d(0.0, -1.0) : rod;
  return across.dot(up) > 0.0 ? across : -across;
}

}  // namespace slipfit
