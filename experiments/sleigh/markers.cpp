#include "experiments/sleigh/markers.h"

#include <cmath>

#include "base/statistics.h"
#include "experiments/bodies.h"

namespace slipfit::sleigh {
namespace {

double median_distance(const BodyPath& front, const BodyPath& rear) {
  std::vector<double> distances;
  for (std::size_t row = 0; row < front.positions.size(); ++row) {
    if (!front.positions[row] || !rear.positions[row]) continue;
    distances.push_back((*front.positions[row] - *rear.positions[row]).norm());
  }
  return sample_median(std::move(distances));
}

// Metres for each unit of the positions. A symbol goes before marks in the image, since it holds in
// the markers' own plane.
double scale_of(Measurement& track, const Settings& s, const std::string& unit, double distance) {
  const bool has_scale = s.is_given("scale");
  if (unit == "m" && !s.is_given("marker_distance")) {
    s.require(!has_scale, "its positions are lengths already", "Leave out scale");
    return 1.0;
  }
  s.require(has_scale != s.is_given("marker_distance"), "markers in pixels need one scale",
            "Set either scale (metres a pixel) or marker_distance (metres between the markers), or "
            "give hints.ruler_marks");
  const Uncertain known = s.stated(index_of(s.symbols, has_scale ? "scale" : "marker_distance"));
  track.errors = {.scale_u = known.u / known.value};
  return has_scale ? known.value : known.value / distance;
}

}  // namespace

std::vector<Launch> pose_from_markers(Launch measured, const Settings& s) {
  constexpr double kMarkerLineURad = 1.0 * kRadiansPerDegree;  // As set on a centre line by eye.
  Measurement& track = measured.measurement;
  const std::vector<BodyPath> markers =
      body_paths(track, 2, "the front marker and then the rear one");
  if (markers.empty()) return {std::move(measured)};
  const BodyPath& front = markers[0];
  const BodyPath& rear = markers[1];
  const double distance = median_distance(front, rear);
  s.require(distance >= (front.unit == "px" ? 1.0 : 1e-4), "the two markers are never seen apart",
            "Track the front marker and then the rear one, over the same frames");
  const double scale = scale_of(track, s, front.unit, distance);
  const double ahead_m = s.is_given("marker_ahead") ? s["marker_ahead"] : 0.0;

  track.errors.angle_zero_u_rad = kMarkerLineURad;
  track.channels = {empty_channel("x", "m", track.rows()), empty_channel("y", "m", track.rows()),
                    empty_channel("phi", "rad", track.rows())};
  for (std::size_t row = 0; row < track.rows(); ++row) {
    if (!front.positions[row] || !rear.positions[row]) continue;
    const Eigen::Vector2d heading = (*front.positions[row] - *rear.positions[row]).normalized();
    const Eigen::Vector2d blade = scale * *front.positions[row] - ahead_m * heading;
    track.channels[0].values[row] = blade.x();
    track.channels[1].values[row] = blade.y();
    track.channels[2].values[row] = std::atan2(heading.y(), heading.x());
    track.channels[0].sigma[row] = track.channels[1].sigma[row] = scale * front.sigma[row];
    track.channels[2].sigma[row] = std::hypot(front.sigma[row], rear.sigma[row]) / distance;
  }
  return {std::move(measured)};
}

}  // namespace slipfit::sleigh
