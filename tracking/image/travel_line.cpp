#include "tracking/image/travel_line.h"

#include <cmath>

namespace slipfit {

TravelLine travel_line(std::span<const PathPoint> sightings) {
  cv::Point2d mean;
  for (const auto& sighting : sightings) mean += to_point(sighting.centre);
  mean /= static_cast<double>(sightings.size());
  double xx_less_yy = 0.0;
  double xy = 0.0;
  for (const auto& sighting : sightings) {
    const cv::Point2d offset = to_point(sighting.centre) - mean;
    xx_less_yy += offset.x * offset.x - offset.y * offset.y;
    xy += offset.x * offset.y;
  }
  const double angle = 0.5 * std::atan2(2.0 * xy, xx_less_yy);
  PictureAxes axes{mean, {std::cos(angle), std::sin(angle)}};
  const cv::Point2d first = to_point(sightings.front().centre);
  const cv::Point2d last = to_point(sightings.back().centre);
  if (axes.u_of(last) < axes.u_of(first)) axes.along = -axes.along;
  axes.origin = axes.at(axes.u_of((first + last) / 2.0), 0.0);
  return {axes, axes.u_of(last) - axes.u_of(first)};
}

cv::Point2d upward_direction(const RoughPath& path) {
  const cv::Point2d across = travel_line(path.points).axes.across();
  const cv::Point2d rod = to_point(path.upward);
  const cv::Point2d up = rod == cv::Point2d() ? cv::Point2d(0.0, -1.0) : rod;
  return across.dot(up) > 0.0 ? across : -across;
}

}  // namespace slipfit
