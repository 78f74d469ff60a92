// One launch of the ladder as measured, from a video or a table: all that calibration sees of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "acquisition/finding.h"
#include "acquisition/geometry.h"

namespace slipfit {

enum class RateSource { user, tag, sidecar, timestamps, table_times, assumed };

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

}  // namespace slipfit
