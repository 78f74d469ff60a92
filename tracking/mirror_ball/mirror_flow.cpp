#include "tracking/mirror_ball/mirror_flow.h"

#include <algorithm>
#include <cmath>

namespace slipfit {
namespace {

// Vectors are in the groove's axes: x along it, y as b, and z towards a camera that looks square
// at it. Lengths are in radii.
cv::Vec3d towards_camera(double angle_rad) {
  return {-std::sin(angle_rad), 0, std::cos(angle_rad)};
}
cv::Vec3d along_view(double angle_rad) { return {std::cos(angle_rad), 0, std::sin(angle_rad)}; }
cv::Point2d section(const cv::Vec3d& vector) { return {vector[1], vector[2]}; }

// The surroundings are taken as a tube around the ball's path, alike all along it. What a place on
// the ball mirrors is then fixed by where its ray meets the tube's section, and by the ray's x.
cv::Point2d place_from(cv::Point2d place, double angle_rad, double new_angle_rad, double tube) {
  constexpr int kNewtonSteps = 3;
  constexpr double kProbeRad = 1e-3;
  constexpr double kLargestStepRad = 0.3;
  const double facing = std::sqrt(1 - place.dot(place));
  const cv::Vec3d normal = along_view(angle_rad) * place.x + cv::Vec3d(0, place.y, 0) +
                           towards_camera(angle_rad) * facing;
  const cv::Vec3d ray = normal * (2 * facing) - towards_camera(angle_rad);
  const double sideways = std::max(cv::norm(section(ray)), 1e-9);
  const cv::Point2d start = section(normal);
  const cv::Point2d heading = section(ray) / sideways;
  const double lead = start.dot(heading);
  const cv::Point2d target =
      start + heading * (std::sqrt(lead * lead + tube * tube - start.dot(start)) - lead);

  const cv::Vec3d camera = towards_camera(new_angle_rad);
  const auto normal_for = [&](cv::Point2d way) {
    return cv::normalize(cv::Vec3d(ray[0], sideways * way.x, sideways * way.y) + camera);
  };
  const auto way_of = [](double bearing) {
    return cv::Point2d(std::sin(bearing), std::cos(bearing));
  };
  const auto miss = [&](double bearing) {
    const cv::Point2d way = way_of(bearing);
    const cv::Point2d to_target = target - section(normal_for(way));
    return to_target.cross(way) / cv::norm(to_target);
  };
  double bearing = std::atan2(heading.x, heading.y);
  for (int step = 0; step < kNewtonSteps; ++step) {
    const double now = miss(bearing);
    const double slope = std::min((miss(bearing + kProbeRad) - now) / kProbeRad, -0.3);
    bearing -= std::clamp(now / slope, -kLargestStepRad, kLargestStepRad);
  }
  const cv::Vec3d new_normal = normal_for(way_of(bearing));
  return {new_normal.dot(along_view(new_angle_rad)), new_normal[1]};
}

}  // namespace

MirrorFlow::MirrorFlow(const PatchGrid& grid) : terms_(grid.size(), cv::Vec4f()) {}

MirrorFlow::MirrorFlow(const PatchGrid& grid, Mirrored mirrored, double first_angle_rad,
                       double last_angle_rad)
    : MirrorFlow(grid) {
  // A ray to the groove's lip or the ruler travels this far from the path.
  const double tube = mirrored == Mirrored::groove ? 1.4 : 1e4;
  // The room's flow fades out, to leave the outline in its place. The groove's image slides right
  // up to the outline, and any of that which is left in makes the outline read long.
  const auto share_at = [mirrored](double radius) {
    constexpr double kRoomReach = 0.85;
    constexpr double kFadeWidth = 0.1;
    if (mirrored == Mirrored::groove) return radius < 1 ? 1.0 : 0.0;
    return std::min((kRoomReach - radius) / kFadeWidth, 1.0);
  };
  middle_angle_rad_ = (first_angle_rad + last_angle_rad) / 2;
  const double turn = std::max(std::abs(last_angle_rad - first_angle_rad) / 2, 0.01);
  for (int y = 0; y < terms_.rows; ++y) {
    for (int x = 0; x < terms_.cols; ++x) {
      const cv::Point2d place = grid.place(x, y);
      const double share = share_at(cv::norm(place));
      if (share <= 0) continue;
      const auto shift = [&](double by) {
        return (place_from(place, middle_angle_rad_, middle_angle_rad_ + by, tube) - place) *
               (share * grid.per_radius);
      };
      const cv::Point2d after = shift(turn);
      const cv::Point2d before = shift(-turn);
      const cv::Point2f linear = (after - before) / (2 * turn);
      const cv::Point2f square = (after + before) / (2 * turn * turn);
      terms_(y, x) = {linear.x, linear.y, square.x, square.y};
    }
  }
}

}  // namespace slipfit
