// Judges a track's units by what the experiment can do: how far the body goes, and how fast.
#pragma once

#include <string>

#include "acquisition/tables/table_request.h"
#include "acquisition/tables/table_track.h"
#include "base/measurement.h"

namespace slipfit {

struct LengthScale {
  double unit_m = 0.0;
  std::string inferred_name;  // Empty if the table or the user gave the unit.
};

// From table.length_unit: "mm", or "0.31 mm" for a table in pixels.
[[nodiscard]] double stated_unit_m(const std::string& text);

// The readings times `factor`, with the step that they were rounded to.
[[nodiscard]] MeasuredChannel channel_of(std::string name, std::string unit, Numbers readings,
                                         double factor);

// Refuses pixels, a travel that fits no unit, and one that the stated unit makes impossible.
[[nodiscard]] LengthScale length_scale(const TableTrack& track, const TableRequest& request);

// The time that the main part of the motion took, in the time column's unit, over the seconds
// that it takes with no friction. In seconds, launches have 1 to about 2.5.
[[nodiscard]] double slowness(const TableTrack& track, double unit_m,
                              const ExpectedMotion& expected);
inline constexpr double kMinSlowness = 0.75;
inline constexpr double kMaxSlowness = 3.1;

// Whether `other` is how the upper ball falls while the lower one makes `lower`, row by row.
[[nodiscard]] bool is_upper_ball(const TableTrack& other, const TableTrack& lower, double unit_m,
                                 const ExpectedMotion& expected);

// For a time column with no unit: seconds, milliseconds, microseconds or frames.
[[nodiscard]] const Unit& infer_time_unit(const TableTrack& track, double unit_m,
                                          const TableRequest& request);

}  // namespace slipfit
