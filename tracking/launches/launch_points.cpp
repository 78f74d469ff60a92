#include "tracking/launches/launch_points.h"

#include <algorithm>
#include <cmath>

#include "base/input_error.h"

namespace slipfit {
namespace {

// The frame at which the displacement last rises through `level_m`.
std::optional<double> frame_passing(const std::vector<TrackPoint>& points, double level_m) {
  const TrackPoint* later = nullptr;
  for (auto point = points.rbegin(); point != points.rend(); ++point) {
    if (!point->displacement_m) continue;
    if (later != nullptr && *point->displacement_m < level_m && *later->displacement_m >= level_m) {
      return std::lerp(
          static_cast<double>(point->frame), static_cast<double>(later->frame),
          (level_m - *point->displacement_m) / (*later->displacement_m - *point->displacement_m));
    }
    later = &*point;
  }
  return std::nullopt;
}

}  // namespace

std::vector<TrackPoint> track_points(const BallMeasurement& measured, int first_frame, int step,
                                     const VideoInfo& info, double frame_rate_hz) {
  std::vector<TrackPoint> points;
  for (const std::optional<BallPosition>& position : measured.positions) {
    TrackPoint point{.frame = first_frame + step * static_cast<int>(points.size())};
    point.time_s = static_cast<double>(info.frames[point.frame].tick) / frame_rate_hz;
    if (position) {
      point.displacement_m = position->displacement_m;
      point.sigma_m = position->sigma_m;
      point.ball = position->ball;
    }
    points.push_back(point);
  }
  return points;
}

void start_at_rest(std::vector<TrackPoint>& points, int rest_frames, const std::string& source) {
  // From rest the distance grows as the square of time, so four times as far takes twice as long.
  constexpr double kClearlyMovedM = 0.8e-3;
  const std::optional<double> moved = frame_passing(points, kClearlyMovedM);
  const std::optional<double> farther = frame_passing(points, 4.0 * kClearlyMovedM);
  const auto first_seen =
      std::ranges::find_if(points, [](const TrackPoint& point) { return point.ball.has_value(); });
  // A ball that is already under way covers the first stretch about as fast as the second.
  if (!moved || !farther || *moved - first_seen->frame < 0.6 * (*farther - *moved)) {
    throw InputError(source, "the ball is already moving when it is first seen",
                     "Start filming before the release, or widen hints.frames. If a phone or an "
                     "editor has changed the speed within the clip, fetch the unedited original");
  }
  const double release = 2.0 * *moved - *farther;
  std::erase_if(points,
                [&](const TrackPoint& point) { return point.frame < release - rest_frames; });
}

double readout_share(Pixel place, Pixel origin, const VideoInfo& info) {
  const Pixel down = info.readout_direction;
  return ((place.x - origin.x) * down.x + (place.y - origin.y) * down.y) /
         (std::abs(down.x) * info.width + std::abs(down.y) * info.height);
}

Pixel readout_origin(const std::vector<TrackPoint>& points,
                     const std::optional<LedTrace>& release_led) {
  if (release_led) return release_led->place.centre;
  for (const TrackPoint& point : points) {
    if (point.ball) return point.ball->centre;
  }
  return {};
}

void add_frame_findings(LaunchTrack& track, const std::vector<int>& repeated,
                        const VideoInfo& info) {
  const int first = track.points.front().frame;
  for (Finding& finding : track.findings) {
    if (finding.kind != FindingKind::ball_hidden) continue;
    std::erase_if(finding.frames, [&](int frame) {
      return frame < first || std::ranges::binary_search(repeated, frame);
    });
  }
  std::erase_if(track.findings, [](const Finding& finding) {
    return finding.kind == FindingKind::ball_hidden && finding.frames.empty();
  });
  if (!repeated.empty()) {
    track.findings.push_back({.kind = FindingKind::repeated_frames, .frames = repeated});
  }
  Finding gaps{.kind = FindingKind::timestamp_gap};
  for (int frame = first + 1; frame <= track.points.back().frame; ++frame) {
    const std::int64_t missing = info.frames[frame].tick - info.frames[frame - 1].tick - 1;
    if (missing <= 0) continue;
    gaps.figures["missing_frames"] += static_cast<double>(missing);
    gaps.frames.push_back(frame);
  }
  if (!gaps.frames.empty()) track.findings.push_back(gaps);
}

}  // namespace slipfit
