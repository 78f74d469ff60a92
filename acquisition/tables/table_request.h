// What an experiment asks of a table. All its physics comes in here, as numbers and functions.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "acquisition/config/rig.h"

namespace slipfit {

struct WantedChannel {
  std::string name;
  std::string unit;                         // SI.
  std::vector<std::string> other_headings;  // In lower case.
  bool optional = false;                    // Such channels come last.
};

// A body that starts from rest and speeds up one way, by which missing units are inferred.
struct ExpectedMotion {
  double travel_m = 0.0;
  std::string travel_keys;     // Those of the rig file that set the travel, for messages.
  double modelled_m = 0.0;     // The functions hold for displacements up to this.
  double usual_rate_hz = 0.0;  // Assumed for frames that come with no rate.
  std::function<double(double from_m, double to_m)> frictionless_time_s;
  std::function<double(double displacement_m)> second_body_m;  // How far that has then moved.
};

struct TableRequest {
  Rig::Table options;
  std::optional<Uncertain> frame_rate_hz;  // Overrides the table's.
  std::optional<FrameRange> frames;        // Or, where the table numbers none, rows from 0.
  std::vector<WantedChannel> channels;     // At least one.
  bool along_a_line = false;               // One body on a straight path.
  std::optional<ExpectedMotion> expected;  // Only along a line.
};

}  // namespace slipfit
