// Judges a track's units by what the rig can do: how far the lower ball goes, and how fast.
#pragma once

#include <string>

#include "acquisition/config/rig.h"
#include "acquisition/tables/table_track.h"

namespace slipfit {

inline constexpr double kPaperRateHz = 240.0;

struct LengthScale {
  double unit_m = 0.0;
  std::string inferred_name;  // Empty if the table or the user gave the unit.
};

// Refuses pixels, a travel that fits no unit, and one that the stated unit makes impossible.
[[nodiscard]] LengthScale length_scale(const TableTrack& track, const Rig& rig);

// The time that the main part of the motion took, in the time column's unit, over the seconds
// that it takes with no friction. In seconds, launches have 1 to about 2.5.
[[nodiscard]] double slowness(const TableTrack& track, double unit_m, const Rig& rig);
inline constexpr double kLeastSlowness = 0.75;
inline constexpr double kMostSlowness = 3.1;

// Whether `other` is how the upper ball falls while the lower one makes `lower`, row by row.
[[nodiscard]] bool is_upper_ball(const TableTrack& other, const TableTrack& lower, double unit_m,
                                 const Rig& rig);

// For a time column with no unit: seconds, milliseconds, microseconds or frames.
[[nodiscard]] const Unit& infer_time_unit(const TableTrack& track, double unit_m, const Rig& rig);

}  // namespace slipfit
