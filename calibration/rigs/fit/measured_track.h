// A measured motion of any model, and the pixels that it may come from.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "acquisition/config/rig.h"
#include "base/finding.h"
#include "base/geometry.h"

namespace slipfit {

struct TrackChannel {
  std::string name;
  std::string unit;  // SI.
  std::vector<std::optional<double>> values;
  bool may_be_degrees = false;  // An angle whose table named no unit.
};

struct MeasuredTrack {
  std::string source;
  std::vector<double> time_s;  // Rising.
  std::vector<int> frames;     // Or rows from 0, to name a point by.
  // The first of TrackModel::channels, in order.
  std::vector<TrackChannel> channels;
  // What is known of the measurement itself; the defaults are the rig file's.
  double clock_u = 0.001;  // Relative.
  double scale_u = 0.001;  // Relative, of the channels in `scaled_unit`.
  std::string scaled_unit = "m";
  double angle_zero_u_rad = 0.2 * kRadiansPerDegree;
  bool from_picture = false;  // Its errors then depend on the place, and do not average away.
  std::vector<Finding> findings;
};

struct PixelTracks {
  std::string source;
  std::vector<double> time_s;
  std::vector<int> frames;
  std::vector<std::vector<std::optional<Pixel>>> points;  // [ball or marker][frame]
  std::vector<Finding> findings;
  bool in_pixels = true;  // Otherwise in a table's own unit of length, with y still down.
};

using ModelInput = std::variant<MeasuredTrack, PixelTracks>;

struct TrackStart {
  double value = 0.0;
  double rate = 0.0;
};

// At the first row, from a parabola through the first few points: for a first guess.
[[nodiscard]] TrackStart start_of(const MeasuredTrack& track, std::size_t channel);

// From the least to the greatest value.
[[nodiscard]] double range_of(const TrackChannel& channel);

// Adds whole turns to each angle, so that it is nearest to the one before.
void unwrap(TrackChannel& angles);

// Which points lie far off the lines through their neighbours, and by more than `least`.
[[nodiscard]] std::vector<bool> find_spikes(const std::vector<double>& time_s,
                                            const std::vector<std::optional<double>>& values,
                                            double least);

}  // namespace slipfit
