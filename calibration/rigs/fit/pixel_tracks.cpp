#include "calibration/rigs/fit/pixel_tracks.h"

#include <fmt/format.h>

#include <Eigen/Core>
#include <Eigen/LU>
#include <cmath>

#include "base/input_error.h"
#include "base/statistics.h"
#include "calibration/inference/distributions.h"
#include "calibration/inference/noise.h"
#include "calibration/solver/covariance.h"
#include "calibration/solver/least_squares.h"

namespace slipfit {
namespace {

using Points = std::vector<std::optional<Pixel>>;

// How well a camera is levelled by eye, and markers are set on a centre line.
constexpr double kCameraRollURad = 3.0 * kRadiansPerDegree;
constexpr double kMarkerLineURad = 1.0 * kRadiansPerDegree;
// A camera that is turned out of square by t stretches angles by t^2 / 2. This is its RMS when t
// is 5 degrees RMS, as set up by eye.
constexpr double kOutOfSquareU = 0.007;

MeasuredTrack without_channels(const PixelTracks& pixels) {
  return {.source = pixels.source,
          .time_s = pixels.time_s,
          .frames = pixels.frames,
          .from_picture = true,
          .findings = pixels.findings};
}

void require_points(const PixelTracks& pixels, std::size_t most, std::string_view wanted) {
  if (pixels.points.size() <= most) return;
  throw InputError(pixels.source, fmt::format("it has {} tracked points", pixels.points.size()),
                   fmt::format("Give only {}", wanted));
}

MeasuredTrack angles_about(const PixelTracks& balls, std::size_t count, const Points& pivot) {
  MeasuredTrack track = without_channels(balls);
  track.angle_zero_u_rad = kCameraRollURad;
  track.scaled_unit = "rad";
  track.scale_u = kOutOfSquareU;
  for (std::size_t ball = 0; ball < count; ++ball) {
    TrackChannel channel{fmt::format("phi{}", ball + 1), "rad"};
    for (std::size_t row = 0; row < pivot.size(); ++row) {
      const auto& point = balls.points[ball][row];
      auto& angle = channel.values.emplace_back();
      if (point && pivot[row])
        angle = std::atan2(point->x - pivot[row]->x, point->y - pivot[row]->y);
    }
    track.channels.push_back(std::move(channel));
  }
  return track;
}

// x^2 + y^2 = 2 a x + 2 b y + c is linear (Kasa), but shrinks a short arc's circle: only a start.
std::vector<Parameter> algebraic_circle(const std::vector<Pixel>& points) {
  Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
  Eigen::Vector3d moments = Eigen::Vector3d::Zero();
  for (const Pixel& point : points) {
    const Eigen::Vector3d row(2.0 * (point.x - points[0].x), 2.0 * (point.y - points[0].y), 1.0);
    normal += row * row.transpose();
    moments += row * row.head<2>().squaredNorm() / 4.0;
  }
  const Eigen::Vector3d abc = normal.inverse() * moments;
  if (!abc.allFinite()) return {};
  return {{"x", points[0].x + abc[0]},
          {"y", points[0].y + abc[1]},
          {"radius", std::sqrt(abc[2] + abc.head<2>().squaredNorm())}};
}

std::optional<Solution> fit_circle(const std::vector<Pixel>& points) {
  const auto distances = [&](std::span<const Parameter> circle, Eigen::VectorXd& residuals,
                             Eigen::MatrixXd* jacobian) {
    residuals.resize(std::ssize(points));
    if (jacobian != nullptr) jacobian->resize(residuals.size(), 3);
    for (Eigen::Index i = 0; i < residuals.size(); ++i) {
      const Eigen::Vector2d arm(circle[0].value - points[i].x, circle[1].value - points[i].y);
      residuals[i] = arm.norm() - circle[2].value;
      if (jacobian != nullptr) jacobian->row(i) << arm.normalized().transpose(), -1.0;
    }
    return true;
  };
  const std::vector<Parameter> start = algebraic_circle(points);
  if (start.empty()) return std::nullopt;
  return solve_least_squares(distances, start, {.function_tolerance = 1e-10});
}

// Again without the points that lie far off the arc, until there is none.
std::optional<Solution> fit_arc(std::vector<Pixel> points) {
  constexpr double kMedians = 8.0;
  constexpr double kLeastOutlierShare = 1e-3;  // Of the radius.
  constexpr std::size_t kLeastArcPoints = 10;
  while (points.size() >= kLeastArcPoints) {
    auto circle = fit_circle(points);
    if (!circle) break;
    const Eigen::VectorXd off_px = circle->residuals.cwiseAbs();
    const double limit_px = std::max(kLeastOutlierShare * circle->parameters[2].value,
                                     kMedians * sample_median({off_px.begin(), off_px.end()}));
    std::vector<Pixel> kept;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (off_px[static_cast<Eigen::Index>(i)] <= limit_px) kept.push_back(points[i]);
    }
    if (kept.size() == points.size()) return circle;
    points = std::move(kept);
  }
  return std::nullopt;
}

}  // namespace

MeasuredTrack angles_from_arcs(const PixelTracks& balls) {
  constexpr double kWorstScaleU = 0.1;
  constexpr double kWorstArcShare = 0.02;  // RMS distance from the arc, over its radius.
  require_points(balls, 2, "the balls, or set pivot=vertical or circular if the last is the pivot");
  std::vector<Pixel> seen;
  for (const Points& ball : balls.points) {
    for (const auto& point : ball) {
      if (point) seen.push_back(*point);
    }
  }
  const std::optional<Solution> arc = fit_arc(std::move(seen));
  const double radius_px = arc ? arc->parameters[2].value : 0.0;
  const NoiseLevel noise =
      arc ? noise_level(std::span(arc->residuals.data(), arc->residuals.size()), 3) : NoiseLevel{};
  const double scale_u =
      arc ? covariance_of(*arc).u(2) * noise.effective_sigma() / radius_px : HUGE_VAL;
  if (!(scale_u < kWorstScaleU && noise.sigma < kWorstArcShare * radius_px)) {
    throw InputError(
        balls.source, "the balls' paths are not arcs that show a pivot",
        "Film a wider swing, square on and from a tripod. If the pivot moves, track it "
        "as the last ball and set pivot=vertical or circular");
  }
  const Pixel pivot{arc->parameters[0].value, arc->parameters[1].value};
  MeasuredTrack track =
      angles_about(balls, balls.points.size(), Points(balls.time_s.size(), pivot));
  // An error in the radius stretches every angle alike.
  track.scale_u = std::hypot(track.scale_u, scale_u);
  Finding& found = track.findings.emplace_back(
      Finding{.kind = FindingKind::pivot_found, .source = balls.source});
  if (balls.in_pixels) {
    found.figures = {{"x_px", pivot.x},
                     {"y_px", pivot.y},
                     {"length_px", radius_px},
                     {"arc_rms_px", noise.sigma}};
  }
  return track;
}

MeasuredTrack angles_about_last_point(const PixelTracks& balls) {
  require_points(balls, 3, "one or two balls, and then the pivot");
  return angles_about(balls, balls.points.size() - 1, balls.points.back());
}

double marker_distance_px(const PixelTracks& markers) {
  std::vector<double> distances_px;
  for (std::size_t row = 0; row < markers.time_s.size(); ++row) {
    const auto& front = markers.points[0][row];
    const auto& rear = markers.points[1][row];
    if (front && rear) distances_px.push_back(std::hypot(front->x - rear->x, front->y - rear->y));
  }
  const double distance_px = distances_px.empty() ? 0.0 : sample_median(distances_px);
  if (distance_px >= 1.0) return distance_px;
  throw InputError(markers.source, "the two markers are never seen apart",
                   "Track the front marker and then the rear one, over the same frames");
}

MeasuredTrack pose_from_markers(const PixelTracks& markers, double metres_per_px,
                                double front_ahead_m) {
  require_points(markers, 2, "the front marker and then the rear one");
  MeasuredTrack track = without_channels(markers);
  track.angle_zero_u_rad = kMarkerLineURad;
  const std::vector<std::optional<double>> unseen(markers.time_s.size());
  track.channels = {{"x", "m", unseen}, {"y", "m", unseen}, {"phi", "rad", unseen}};
  for (std::size_t row = 0; row < unseen.size(); ++row) {
    const auto& front = markers.points[0][row];
    const auto& rear = markers.points[1][row];
    if (!front || !rear) continue;
    const double phi = std::atan2(rear->y - front->y, front->x - rear->x);
    track.channels[0].values[row] = metres_per_px * front->x - front_ahead_m * std::cos(phi);
    track.channels[1].values[row] = -metres_per_px * front->y - front_ahead_m * std::sin(phi);
    track.channels[2].values[row] = phi;
  }
  return track;
}

}  // namespace slipfit
