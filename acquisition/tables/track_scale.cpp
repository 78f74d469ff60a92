#include "acquisition/tables/track_scale.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "acquisition/tables/series.h"
#include "acquisition/tables/time_grid.h"
#include "acquisition/tables/track_motion.h"
#include "base/statistics.h"
#include "base/text.h"

namespace slipfit {
namespace {

constexpr std::string_view kLengthRemedy =
    "Add --set table.length_unit=mm (or m, cm, in; for pixels the size of one, as in 0.31mm), and "
    "check body.length_mm and launch.angle_deg";

// The main part of the motion, as shares of the full travel and of that share.
constexpr double kBeforeDetachment = 0.65;
constexpr double kPastTheCreep = 0.25;

// Until the body lies flat, had the upper ball stayed on the wall. It lands a little farther out.
double full_travel_m(const Rig& rig) {
  return rig.body.length_m.value * (1 - std::sin(rig.launch.angle_rad.value));
}

// From energy: phi'^2 = 2 g (cos(phi0) - cos(phi)) / (k L), while the upper ball is on the wall.
double frictionless_time_s(const Rig& rig, double from_m, double to_m) {
  constexpr double kInertia = 0.85;  // k is 2/3 for a plain rod and 1 for two balls alone.
  constexpr int kSteps = 32;
  const double length = rig.body.length_m.value;
  const double start = rig.launch.angle_rad.value;
  const auto angle_at = [&](double displacement) {
    return std::asin(std::sin(start) + displacement / length);
  };
  const double step = (angle_at(to_m) - angle_at(from_m)) / kSteps;
  double time_s = 0.0;
  for (int i = 0; i < kSteps; ++i) {
    const double drop = std::cos(start) - std::cos(angle_at(from_m) + (i + 0.5) * step);
    time_s += step / std::sqrt(2 * rig.launch.gravity_m_s2.value * drop / (kInertia * length));
  }
  return time_s;
}

// "mm", or "0.31 mm" for a table in pixels.
double stated_unit_m(const std::string& text) {
  const Cell size = text_cell(text);
  const Unit* unit = size.is_number() ? size.unit : find_unit(text);
  if (unit == nullptr || unit->kind != Unit::Kind::length ||
      (size.is_number() && size.value <= 0.0)) {
    refuse_table(fmt::format("table.length_unit is {}, which is no length", in_quotes(text)),
                 "Write m, cm, mm or in; for pixels, the size of one, as in 0.31mm");
  }
  return unit->si * (size.is_number() ? size.value : 1.0);
}

// The two ends are less than ten times apart, so at most one unit fits.
LengthScale inferred_scale(double travel, const Rig& rig) {
  constexpr double kLeastShare = 0.25;
  constexpr double kMostShare = 1.8;
  for (const char* name : {"m", "cm", "mm"}) {
    const double share = travel * find_unit(name)->si / full_travel_m(rig);
    if (share >= kLeastShare && share <= kMostShare) return {find_unit(name)->si, name};
  }
  refuse_table(fmt::format("the positions have no unit, and their travel of {:.4g} is not that of "
                           "this rig (about {:.0f} mm) in m, cm or mm",
                           travel, full_travel_m(rig) * 1000),
               std::string(kLengthRemedy));
}

std::vector<double> times_of(const TableTrack& track) {
  std::vector<double> times;
  for (const Sample& sample : track.samples) {
    if (sample.time) times.push_back(*sample.time);
  }
  return times;
}

// Steps such as 4, 4, 5, 4: a grid that is no whole number of units.
bool were_rounded(const std::vector<double>& times) {
  const std::optional<TimeGrid> grid = find_grid(times, 1.0, std::nullopt);
  return grid && grid->index.back() + 1 == static_cast<double>(times.size()) &&
         quantile_of(steps_of(times), 1.0) > quantile_of(steps_of(times), 0.0) &&
         1.0 / grid->rate_hz > 2.0;
}

bool fits(double pace, double unit_s) {
  return pace * unit_s >= kLeastSlowness && pace * unit_s <= kMostSlowness;
}

// Null if the numbers cannot tell.
const Unit* unit_of_whole_numbers(const TableTrack& track, double pace, const Rig& rig) {
  const std::optional<double> stated_hz =
      rig.camera.frame_rate_hz ? rig.camera.frame_rate_hz->value : track.block->stated_rate_hz;
  const double rate_hz = stated_hz.value_or(kPaperRateHz);
  const std::vector<double> times = times_of(track);
  if (track.has_frames || were_rounded(times)) return find_unit("ms");
  const double shortest_step = std::ranges::min(steps_of(times));
  const bool fits_ms = fits(pace, 1e-3);
  const bool fits_frames = fits(pace, 1.0 / rate_hz);
  // With no rate, single steps near 1 ms may be frames at 960 frames/s.
  if (shortest_step == 1.0) return fits_ms && !stated_hz ? nullptr : find_unit("frames");
  if (fits_ms && fits_frames) return rate_hz == 1000.0 ? find_unit("frames") : nullptr;
  if (fits_ms) return find_unit("ms");
  if (pace * 1e-3 < kLeastSlowness || fits_frames) return find_unit("frames");
  // Too many for either: the ticks of a video stream, or the milliseconds of slow motion.
  return stated_hz && fits(pace, 1.0 / (rate_hz * shortest_step)) ? find_unit("steps") : nullptr;
}

}  // namespace

LengthScale length_scale(const TableTrack& track, const Rig& rig) {
  constexpr double kLeastShare = 0.015;
  constexpr double kMostShare = 5.0;  // The ball slides on after the landing.
  const double travel = motion_of(track).travel;
  const Unit* unit = track.length_unit;
  if (rig.table.length_unit.empty()) {
    if (unit == nullptr || !unit->is_of_place()) return inferred_scale(travel, rig);
    if (unit->kind == Unit::Kind::pixels) {
      refuse_table("the positions are in pixels",
                   "Calibrate the track in its program, or give the size of a pixel, as in --set "
                   "table.length_unit=0.31mm");
    }
  }
  const double unit_m =
      rig.table.length_unit.empty() ? unit->si : stated_unit_m(rig.table.length_unit);
  const double share = travel * unit_m / full_travel_m(rig);
  if (share < kLeastShare || share > kMostShare) {
    refuse_table(
        fmt::format(
            "in the stated unit the ball moves {:.4g} mm, and in this rig it moves about {:.0f} mm",
            travel * unit_m * 1000, full_travel_m(rig) * 1000),
        std::string(kLengthRemedy));
  }
  return {unit_m};
}

double slowness(const TableTrack& track, double unit_m, const Rig& rig) {
  const double to_m =
      std::min(motion_of(track).travel * unit_m, kBeforeDetachment * full_travel_m(rig));
  const double from_m = kPastTheCreep * to_m;
  Numbers times;
  for (const Sample& sample : track.samples) times.push_back(sample.time);
  const Numbers along = displacements(track);
  return (clock_at(times, along, to_m / unit_m) - clock_at(times, along, from_m / unit_m)) /
         frictionless_time_s(rig, from_m, to_m);
}

// The rod keeps its length: the drop is L (cos(phi0) - cos(phi)).
bool is_upper_ball(const TableTrack& other, const TableTrack& lower, double unit_m,
                   const Rig& rig) {
  constexpr double kLargestMiss = 0.008;  // Of the full travel.
  const auto line = &Sample::line;
  if (other.block != lower.block ||
      !std::ranges::equal(other.samples, lower.samples, {}, line, line))
    return false;
  const double length = rig.body.length_m.value;
  const double start = rig.launch.angle_rad.value;
  const Numbers steps = displacements(lower);
  const Numbers drops = displacements(other);
  std::vector<double> misses;
  std::vector<double> differences;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const double share = steps[i].value_or(0.0) * unit_m / full_travel_m(rig);
    if (!drops[i] || share < kPastTheCreep * kBeforeDetachment || share > kBeforeDetachment)
      continue;
    const double angle = std::asin(std::sin(start) + *steps[i] * unit_m / length);
    misses.push_back(std::abs(*drops[i] * unit_m - length * (std::cos(start) - std::cos(angle))));
    differences.push_back(std::abs(*drops[i] - *steps[i]) * unit_m);
  }
  constexpr double kAllButTypos = 0.9;
  constexpr double kClearly = 5.0;  // Better than "another launch of the lower ball" explains it.
  const double miss = quantile_of(misses, kAllButTypos);
  return misses.size() > 2 && miss < kLargestMiss * full_travel_m(rig) &&
         kClearly * miss < quantile_of(differences, kAllButTypos);
}

const Unit& infer_time_unit(const TableTrack& track, double unit_m, const Rig& rig) {
  // Wide, since a wrong frame rate is for the calibration to find, and slow motion is common.
  constexpr double kLeast = 0.1;
  constexpr double kMost = 80.0;
  const double pace = slowness(track, unit_m, rig);
  const Unit* unit = nullptr;
  if (fits(pace, 1e-6)) {
    unit = find_unit("us");
  } else if (are_whole(times_of(track))) {
    unit = unit_of_whole_numbers(track, pace, rig);
  } else {
    for (const Unit* one : {find_unit("s"), find_unit("ms")}) {
      if (pace * one->si >= kLeast && pace * one->si <= kMost) unit = one;
    }
  }
  if (unit != nullptr) return *unit;
  refuse_table("the times have no unit, and the motion does not tell which it is",
               "Add --set table.time_unit=s, or ms; or, with --fps, frames, or steps if each row "
               "is one frame");
}

}  // namespace slipfit
