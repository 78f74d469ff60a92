#include "tracking/mirror_ball/rest_position.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <opencv2/core.hpp>
#include <vector>

#include "base/statistics.h"

namespace slipfit {
namespace {

constexpr std::size_t kRestFrames = 6;  // Earlier, a hand may still have been placing the body.

// The weighted mean of those near the median. A finger close to the ball shows in it, and makes
// both the error and the sigma larger.
double typical_m(std::span<const GroovePoint> points) {
  std::vector<double> places;
  for (const GroovePoint& point : points) places.push_back(point.along_m);
  const double median_m = median_of(places);
  double sum_m = 0.0;
  double weights = 0.0;
  for (const GroovePoint& point : points) {
    if (std::abs(point.along_m - median_m) > 3 * point.sigma_m) continue;
    const double weight = 1 / (point.sigma_m * point.sigma_m);
    sum_m += weight * point.along_m;
    weights += weight;
  }
  return sum_m / weights;
}

struct Start {
  double rest_m = 0.0;
  double misfit = 0.0;
};

// Least squares for along = rest + c t² + d t⁴, where t is the time since the release, or 0.
Start start_at(std::span<const GroovePoint> points, double release_frame) {
  const double duration = std::max(points.back().frame - release_frame, 1.0);
  cv::Matx33d normal = cv::Matx33d::diag({0.0, 1e-9, 1e-9});  // Solvable even if nothing moves.
  cv::Vec3d pull;
  double squares = 0.0;
  for (const GroovePoint& point : points) {
    const double t = std::max(point.frame - release_frame, 0.0) / duration;
    const cv::Vec3d shapes(1.0, t * t, t * t * t * t);
    normal += shapes * shapes.t();
    pull += shapes * point.along_m;
    squares += point.along_m * point.along_m;
  }
  const cv::Vec3d fit = normal.solve(pull, cv::DECOMP_CHOLESKY);
  return {fit[0], squares - fit.dot(pull)};
}

// Up to a twentieth of the travel, over which two terms describe any start.
std::span<const GroovePoint> opening_of(std::span<const GroovePoint> points) {
  constexpr std::size_t kMinPoints = 5;
  const auto [nearest, furthest] = std::ranges::minmax(points, {}, &GroovePoint::along_m);
  const double limit_m = nearest.along_m + 0.05 * (furthest.along_m - nearest.along_m);
  std::size_t count = points.size();
  while (count > kMinPoints && points[count - 1].along_m > limit_m) --count;
  return points.first(count);
}

double release_from_motion(std::span<const GroovePoint> opening) {
  constexpr int kTrials = 400;
  const double span = opening.back().frame - opening.front().frame;
  double best_frame = opening.front().frame;
  double least_misfit = std::numeric_limits<double>::infinity();
  for (int trial = 0; trial < kTrials; ++trial) {
    const double frame = opening.front().frame + span * (2.0 * trial / kTrials - 1);
    if (const double misfit = start_at(opening, frame).misfit; misfit < least_misfit) {
      least_misfit = misfit;
      best_frame = frame;
    }
  }
  return best_frame;
}

}  // namespace

double rest_position_m(std::span<const GroovePoint> points, std::optional<double> release_frame) {
  constexpr std::size_t kMinRestFrames = 3;
  const std::span<const GroovePoint> opening = opening_of(points);
  const double release = release_frame ? *release_frame : release_from_motion(opening);
  const auto resting = static_cast<std::size_t>(
      std::ranges::upper_bound(points, release, {}, &GroovePoint::frame) - points.begin());
  if (resting < kMinRestFrames) return start_at(opening, release).rest_m;
  return typical_m(points.first(resting).last(std::min(resting, kRestFrames)));
}

}  // namespace slipfit
