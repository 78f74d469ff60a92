// One launch of any experiment as measured, from a video or a table: all that a fit sees of it.
// SI units and radians. The vectors hold one entry for each row, in order of time.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "base/geometry.h"

namespace slipfit {

enum class RateSource { user, tag, sidecar, timestamps, table_times, assumed };

// Before an experiment has reduced them to its own, a measurement's channels are the positions of
// its bodies: "x1", "y1", "x2" and so on, with y upwards and the lens and the camera's motion taken
// out, in "m" or, where there is no scale, in "px". A position along a line alone is "s".
struct MeasuredChannel {
  std::string name;
  std::string unit;
  std::vector<std::optional<double>> values;  // Empty where it was not seen.
  std::vector<double> sigma;                  // Standard uncertainty; 0 where none is known.
  double resolution = 0.0;                    // The step that readings were rounded to, or 0.
  bool unit_is_assumed = false;               // The table named none, and nothing showed it.
};

// A moment that was timed apart from the track, as by an LED.
struct TimedEvent {
  std::string name;  // kRelease or kDetachment.
  double frame = 0.0;
  double time_s = 0.0;  // On the clock of Measurement::time_s.
  double u_s = 0.0;
  double readout_share = 0.0;  // As in Measurement; 0 for the release.
};
inline constexpr std::string_view kRelease = "release";
inline constexpr std::string_view kDetachment = "detachment";

// Standard uncertainties of the instrument, which the launches of one recording share. The ruler's
// own error is the rig's `ruler.scale`, and is not applied to the values.
struct InstrumentErrors {
  double scale_u = 0.0;            // Relative, of lengths.
  double bend_u_per_m = 0.0;       // The scale's relative change along the way: unseen perspective.
  double scale_discrepancy = 0.0;  // Relative. Two measures of the travel disagree beyond scale_u.
  double angle_zero_u_rad = 0.0;   // The camera's roll, or a marker's line.
  double angle_scale_u = 0.0;      // Relative, of angles: foreshortening, or a misplaced pivot.
};

struct Measurement {
  std::string source;  // The input's file name.
  std::string name;    // Within the source: a table's own label, or else "1", "2", ...
  double frame_rate_hz = 0.0;
  RateSource rate_source = RateSource::assumed;
  std::vector<int> frame;      // As numbered in the source.
  std::vector<double> time_s;  // Mid-exposure, at the stated rate, from any origin.
  // Image heights by which the sensor reads the body after the release LED (or after the body at
  // its start). With a rolling shutter it was seen at time_s + readout_s * readout_share.
  std::vector<double> readout_share;
  std::vector<MeasuredChannel> channels;
  std::vector<std::vector<std::optional<Target>>> bodies;  // [body][row], in the video's frames.
  std::vector<TimedEvent> events;
  InstrumentErrors errors;
  std::optional<double> path_slope_rad;  // Of a straight path in the image, once reduced to "s".
  bool starts_after_release = false;     // The body was already moving in the first row.
  std::optional<double> file_rate_hz;    // The video's own capture rate, if another was given.
  std::vector<Finding> findings;         // For people. Nothing in the fit depends on them.

  [[nodiscard]] std::size_t rows() const { return time_s.size(); }
  // Null if there is none of that name.
  [[nodiscard]] const MeasuredChannel* channel(std::string_view channel_name) const;
  [[nodiscard]] const TimedEvent* event(std::string_view event_name) const;
};

// The rows from `first` up to, but not including, `end`.
[[nodiscard]] Measurement rows_of(Measurement measurement, std::size_t first, std::size_t end);

// The same frames, timed at another capture rate.
[[nodiscard]] Measurement retimed(Measurement measurement, double frame_rate_hz);

// From the least to the greatest value.
[[nodiscard]] double range_of(const MeasuredChannel& channel);

}  // namespace slipfit
