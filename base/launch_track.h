// One launch of the ladder as measured, from a video or a table: all that calibration sees of it.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "base/finding.h"
#include "base/geometry.h"
#include "base/measurement.h"

namespace slipfit {

struct TrackPoint {
  int frame = 0;        // As numbered in the source.
  double time_s = 0.0;  // Mid-exposure, at the stated rate, from any origin; gaps are included.
  // Of the lower ball from its rest position, away from the wall. Empty where it was not seen.
  std::optional<double> displacement_m;
  double sigma_m = 0.0;  // Standard uncertainty; 0 where the source gives none.
  // Picture heights by which the sensor reads the ball after the release LED (or after the ball at
  // rest). With a rolling shutter the ball was seen at time_s + readout_s * readout_share.
  double readout_share = 0.0;
  std::optional<Circle> ball;  // In the frame, for a video.
};

// The moment that a contact opened, from its LED.
struct ContactTime {
  double frame = 0.0;
  double time_s = 0.0;  // On the clock of TrackPoint::time_s.
  double u_s = 0.0;
  double readout_share = 0.0;  // As in TrackPoint; 0 for the release LED.
};

struct LaunchTrack {
  std::string source;  // The input's file name.
  std::string name;    // Within the source: a table's own label, or else "1", "2", ...
  double frame_rate_hz = 0.0;
  RateSource rate_source = RateSource::assumed;
  std::vector<TrackPoint> points;  // In order of time, from the release or before it.
  std::optional<ContactTime> release;
  std::optional<ContactTime> detachment;  // Held out of the fit, to test it.
  // Relative standard uncertainty of the optical scale, which the launches of one source share.
  // The ruler's own error is Rig::Ruler::scale, and is not applied to the displacements.
  double scale_u = 0.0;
  double resolution_m = 0.0;          // The step that a table's readings were rounded to, or 0.
  bool starts_after_release = false;  // The ball was already moving in the first row.
  std::vector<Finding> findings;
};

// TRANSITIONAL, like this whole file: it goes once every stage takes a Measurement.
inline Measurement to_measurement(const LaunchTrack& track) {
  Measurement m{track.source, track.name, track.frame_rate_hz, track.rate_source};
  MeasuredChannel s{.name = "s", .unit = "m", .resolution = track.resolution_m};
  std::vector<std::optional<Target>> body;
  for (const TrackPoint& point : track.points) {
    m.frame.push_back(point.frame);
    m.time_s.push_back(point.time_s);
    m.readout_share.push_back(point.readout_share);
    s.values.push_back(point.displacement_m);
    s.sigma.push_back(point.sigma_m);
    body.push_back(point.ball ? std::optional(Target::of(*point.ball)) : std::nullopt);
  }
  m.channels = {s};
  if (std::ranges::any_of(body, &std::optional<Target>::has_value)) m.bodies = {body};
  for (const auto& [name, at] :
       {std::pair(kRelease, track.release), std::pair(kDetachment, track.detachment)}) {
    if (at)
      m.events.push_back({std::string(name), at->frame, at->time_s, at->u_s, at->readout_share});
  }
  m.errors.scale_u = track.scale_u;
  m.starts_after_release = track.starts_after_release;
  m.findings = track.findings;
  for (Finding finding : track.findings) {
    double& discrepancy = m.errors.scale_discrepancy;
    if (finding.kind == FindingKind::scale_from_marks) m.errors.bend_u_per_m = 0.25;
    if (finding.kind == FindingKind::travel_mismatch) {
      const double expected_mm = finding.figures["expected_mm"];
      const double error = expected_mm > 0.0 ? finding.figures["measured_mm"] / expected_mm - 1 : 0;
      discrepancy = std::max({discrepancy, std::abs(error), 0.02});
    } else if (finding.kind == FindingKind::cues_disagree &&
               std::abs(finding.figures["disagreement"]) > 0.02) {
      discrepancy = std::max(discrepancy, std::abs(finding.figures["disagreement"]));
    }
  }
  return m;
}

inline LaunchTrack to_launch_track(const Measurement& m) {
  LaunchTrack track{m.source, m.name, m.frame_rate_hz, m.rate_source};
  const MeasuredChannel& s = m.channels.front();
  for (std::size_t i = 0; i < m.rows(); ++i) {
    track.points.push_back({m.frame[i], m.time_s[i], s.values[i], s.sigma[i], m.readout_share[i]});
    if (m.bodies.empty() || !m.bodies[0][i]) continue;
    track.points.back().ball = Circle{m.bodies[0][i]->centre, m.bodies[0][i]->radius_px()};
  }
  for (const TimedEvent& at : m.events) {
    (at.name == kRelease ? track.release : track.detachment) =
        ContactTime{at.frame, at.time_s, at.u_s, at.readout_share};
  }
  track.scale_u = m.errors.scale_u;
  track.resolution_m = s.resolution;
  track.starts_after_release = m.starts_after_release;
  track.findings = m.findings;
  return track;
}

}  // namespace slipfit
