#include "acquisition/tables/track_scale.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "acquisition/tables/frame_grid.h"
#include "acquisition/tables/series.h"
#include "acquisition/tables/track_motion.h"
#include "base/statistics.h"
#include "base/text.h"

namespace slipfit {
namespace {

constexpr double kPastTheCreep = 0.25;  // Of the modelled displacement: where its main part begins.

[[noreturn]] void refuse_length(std::string cause, const TableRequest& request) {
  refuse_table(std::move(cause),
               "Add --set table.length_unit=mm (or m, cm, in; for pixels the size of one, as in "
               "0.31mm)" +
                   (request.expected ? ", and check " + request.expected->travel_keys : ""));
}

LengthScale inferred_scale(double travel, const TableRequest& request) {
  if (!request.expected) {
    constexpr double kMinSlideM = 0.02;
    constexpr double kMaxSlideM = 3.0;  // In any smaller unit, this would be too short a slide.
    if (travel >= kMinSlideM && travel <= kMaxSlideM) return {1.0, "m"};
    refuse_length(fmt::format("the positions have no unit, and their travel of {:.4g} does not "
                              "tell which it is",
                              travel),
                  request);
  }
  // The two ends are less than ten times apart, so at most one unit fits.
  constexpr double kMinFraction = 0.25;
  constexpr double kMaxFraction = 1.8;
  for (const char* name : {"m", "cm", "mm"}) {
    const double fraction = travel * find_unit(name)->si / request.expected->travel_m;
    if (fraction >= kMinFraction && fraction <= kMaxFraction) return {find_unit(name)->si, name};
  }
  refuse_length(fmt::format("the positions have no unit, and their travel of {:.4g} is not that of "
                            "this rig (about {:.0f} mm) in m, cm or mm",
                            travel, request.expected->travel_m * 1000),
                request);
}

std::vector<double> times_of(const TableTrack& track) {
  std::vector<double> times;
  for (const TrackRow& sample : track.samples) {
    if (sample.time) times.push_back(*sample.time);
  }
  return times;
}

// Steps such as 4, 4, 5, 4: a grid that is no whole number of units.
bool were_rounded(const std::vector<double>& times) {
  const std::optional<FrameGrid> grid = find_grid(times, 1.0, std::nullopt);
  return grid && grid->index.back() + 1 == static_cast<double>(times.size()) &&
         quantile_of(steps_of(times), 1.0) > quantile_of(steps_of(times), 0.0) &&
         1.0 / grid->rate_hz > 2.0;
}

bool fits(double pace, double unit_s) {
  return pace * unit_s >= kMinSlowness && pace * unit_s <= kMaxSlowness;
}

// These two give null if the numbers cannot tell.
const Unit* unit_of_whole_numbers(const TableTrack& track, double pace,
                                  std::optional<double> stated_hz, double rate_hz) {
  const std::vector<double> times = times_of(track);
  if (track.has_frames || were_rounded(times)) return find_unit("ms");
  const double shortest_step = std::ranges::min(steps_of(times));
  const bool fits_ms = fits(pace, 1e-3);
  const bool fits_frames = fits(pace, 1.0 / rate_hz);
  // With no rate, single steps near 1 ms may be frames at 960 frames/s.
  if (shortest_step == 1.0) return fits_ms && !stated_hz ? nullptr : find_unit("frames");
  if (fits_ms && fits_frames) return rate_hz == 1000.0 ? find_unit("frames") : nullptr;
  if (fits_ms) return find_unit("ms");
  if (pace * 1e-3 < kMinSlowness || fits_frames) return find_unit("frames");
  // Too many for either: the ticks of a video stream, or the milliseconds of slow motion.
  return stated_hz && fits(pace, 1.0 / (rate_hz * shortest_step)) ? find_unit("steps") : nullptr;
}

// With no motion to go by, only the rows' spacing tells. Cameras take 4 to 4000 frames a second.
const Unit* unit_by_spacing(const TableTrack& track, std::optional<double> rate_hz) {
  constexpr double kMaxStepS = 0.25;
  constexpr double kTooFewMs = 20.0;
  const std::vector<double> times = times_of(track);
  const double step = quantile_of(steps_of(times), 0.5);
  if (are_whole(times)) {
    if (rate_hz && std::abs(step - 1000 / *rate_hz) < 1 && step > 1) return find_unit("ms");
    return step == 1.0 && !track.has_frames ? find_unit("frames") : nullptr;
  }
  if (step <= kMaxStepS || times.back() - times.front() < kTooFewMs) return find_unit("s");
  return step >= 2.0 && step <= 1000 * kMaxStepS ? find_unit("ms") : nullptr;
}

}  // namespace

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

MeasuredChannel channel_of(std::string name, std::string unit, Numbers readings, double factor) {
  // Readings by hand often move in steps of 5 or 10 on purpose, and are finer than that.
  const std::vector<double> values = present(readings);
  double step = values.empty() ? 0.0 : common_step(values);
  if (step >= 1.0 && std::ranges::adjacent_find(values) == values.end()) step = last_place(values);
  for (std::optional<double>& reading : readings) {
    if (reading) *reading *= factor;
  }
  return {std::move(name), std::move(unit), readings, std::vector(readings.size(), 0.0),
          step * std::abs(factor)};
}

LengthScale length_scale(const TableTrack& track, const TableRequest& request) {
  constexpr double kMinFraction = 0.015;
  constexpr double kMaxFraction = 5.0;  // The ball slides on after the landing.
  const double travel = motion_of(track).travel;
  const Unit* unit = track.length_unit;
  if (request.options.length_unit.empty()) {
    if (unit == nullptr || !unit->is_of_position()) return inferred_scale(travel, request);
    if (unit->kind == Unit::Kind::pixels) {
      refuse_table("the positions are in pixels",
                   "Calibrate the track in its program, or give the size of a pixel, as in --set "
                   "table.length_unit=0.31mm");
    }
  }
  const double unit_m =
      request.options.length_unit.empty() ? unit->si : stated_unit_m(request.options.length_unit);
  const double fraction = request.expected ? travel * unit_m / request.expected->travel_m : 1.0;
  if (fraction < kMinFraction || fraction > kMaxFraction) {
    refuse_length(
        fmt::format(
            "in the stated unit the ball moves {:.4g} mm, and in this rig it moves about {:.0f} mm",
            travel * unit_m * 1000, request.expected->travel_m * 1000),
        request);
  }
  return {unit_m};
}

double slowness(const TableTrack& track, double unit_m, const ExpectedMotion& expected) {
  const double to_m = std::min(motion_of(track).travel * unit_m, expected.modelled_m);
  const double from_m = kPastTheCreep * to_m;
  Numbers times;
  for (const TrackRow& sample : track.samples) times.push_back(sample.time);
  const Numbers along = displacements(track);
  return (clock_at(times, along, to_m / unit_m) - clock_at(times, along, from_m / unit_m)) /
         expected.frictionless_time_s(from_m, to_m);
}

bool is_upper_ball(const TableTrack& other, const TableTrack& lower, double unit_m,
                   const ExpectedMotion& expected) {
  constexpr double kMaxResidual = 0.008;  // Of the full travel.
  const auto line = &TrackRow::line;
  if (other.block != lower.block ||
      !std::ranges::equal(other.samples, lower.samples, {}, line, line))
    return false;
  const Numbers steps = displacements(lower);
  const Numbers drops = displacements(other);
  std::vector<double> residuals;
  std::vector<double> differences;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const double step_m = steps[i].value_or(0.0) * unit_m;
    if (!drops[i] || step_m < kPastTheCreep * expected.modelled_m || step_m > expected.modelled_m)
      continue;
    residuals.push_back(std::abs(*drops[i] * unit_m - expected.second_body_m(step_m)));
    differences.push_back(std::abs(*drops[i] - *steps[i]) * unit_m);
  }
  constexpr double kAllButTypos = 0.9;
  constexpr double kClearly = 5.0;  // Better than "another launch of the lower ball" explains it.
  const double residual = quantile_of(residuals, kAllButTypos);
  return residuals.size() > 2 && residual < kMaxResidual * expected.travel_m &&
         kClearly * residual < quantile_of(differences, kAllButTypos);
}

const Unit& infer_time_unit(const TableTrack& track, double unit_m, const TableRequest& request) {
  // Wide, since a wrong frame rate is for the calibration to find, and slow motion is common.
  constexpr double kMin = 0.1;
  constexpr double kMax = 80.0;
  const std::optional<double> rate_hz =
      request.frame_rate_hz ? request.frame_rate_hz->value : track.block->stated_rate_hz;
  const double pace = request.expected ? slowness(track, unit_m, *request.expected) : 0.0;
  const Unit* unit = nullptr;
  if (!request.along_a_line) {
    if (request.frame_rate_hz || !are_whole(times_of(track))) unit = find_unit("s");
  } else if (!request.expected) {
    unit = unit_by_spacing(track, rate_hz);
  } else if (fits(pace, 1e-6)) {
    unit = find_unit("us");
  } else if (are_whole(times_of(track))) {
    unit = unit_of_whole_numbers(track, pace, rate_hz,
                                 rate_hz.value_or(request.expected->usual_rate_hz));
  } else {
    for (const Unit* one : {find_unit("s"), find_unit("ms")}) {
      if (pace * one->si >= kMin && pace * one->si <= kMax) unit = one;
    }
  }
  if (unit != nullptr) return *unit;
  refuse_table("the times have no unit, and the motion does not tell which it is",
               "Add --set table.time_unit=s, or ms; or, with --fps, frames, or steps if each row "
               "is one frame");
}

}  // namespace slipfit
