#include "acquisition/tables/track_clock.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "acquisition/tables/series.h"
#include "acquisition/tables/time_grid.h"
#include "acquisition/tables/track_scale.h"
#include "base/statistics.h"

namespace slipfit {
namespace {

std::optional<double> whole_ratio(double rate_hz, double step_rate_hz) {
  constexpr double kSameRate = 0.02;
  const double ratio = rate_hz / step_rate_hz;
  if (!(std::abs(ratio / std::round(ratio) - 1) < kSameRate)) return std::nullopt;
  return std::round(ratio);
}

// The frames from row to row, if the times are those of a slow-motion file being played.
double playback_stride(double step_rate_hz) {
  for (const double playback_hz : {30.0, 25.0, 24.0}) {
    if (const auto stride = whole_ratio(playback_hz, step_rate_hz)) return *stride;
  }
  return 1.0;
}

class ClockSetter {
 public:
  ClockSetter(LaunchTrack& launch, const TableTrack& track, double unit_m, const Rig& rig)
      : launch_(launch), track_(track), unit_m_(unit_m), rig_(rig) {
    if (rig.camera.frame_rate_hz) user_rate_hz_ = rig.camera.frame_rate_hz->value;
    for (const Sample& sample : track.samples) {
      if (sample.time) times_.push_back(*sample.time);
      if (track.has_frames) frames_.push_back(*sample.frame);
    }
  }

  std::string run() {
    const bool has_times = times_.size() == track_.samples.size() && times_.back() > times_.front();
    if (track_.has_frames && (user_rate_hz_ || !has_times)) {
      from_frames(frames_);
      return {};
    }
    const Unit* unit =
        rig_.table.time_unit.empty() ? track_.time_unit : find_unit(rig_.table.time_unit);
    if (unit == nullptr || unit->is_of_place()) {
      unit = &infer_time_unit(track_, unit_m_, rig_);
      inferred_ = fmt::format("time: {}", unit->name);
    }
    if (unit->kind == Unit::Kind::time) {
      from_times(unit->si);
    } else if (track_.has_frames) {
      from_frames(frames_);
    } else {
      from_frames(unit->kind == Unit::Kind::frames ? times_ : grid_or_refuse(1.0).index);
    }
    return inferred_;
  }

 private:
  void from_frames(const std::vector<double>& frames) {
    const std::optional<double> stated_hz = track_.block->stated_rate_hz;
    launch_.frame_rate_hz = user_rate_hz_.value_or(stated_hz.value_or(kPaperRateHz));
    launch_.rate_source = user_rate_hz_ ? RateSource::user
                          : stated_hz   ? RateSource::tag
                                        : RateSource::assumed;
    if (launch_.rate_source == RateSource::assumed) {
      launch_.findings.push_back({FindingKind::assumed_rate, {{"rate_hz", kPaperRateHz}}});
    }
    for (const double frame : frames) add_point(frame, frame / launch_.frame_rate_hz);
  }

  void add_point(double frame, double time_s) {
    constexpr double kLargestFrame = 1e9;
    const int line = track_.samples[launch_.points.size()].line;
    if (!(std::abs(frame) < kLargestFrame) ||
        (!launch_.points.empty() && std::lround(frame) <= launch_.points.back().frame)) {
      refuse_table(fmt::format("line {} comes to frame {:.6g}, which cannot follow the row before",
                               line, frame),
                   "Correct it; if the column holds times, add --set table.time_unit=s (or ms)");
    }
    launch_.points.push_back({static_cast<int>(std::lround(frame)), time_s});
  }

  std::vector<double> in_seconds(double unit_s) const {
    std::vector<double> times_s = times_;
    for (double& time : times_s) time *= unit_s;
    return times_s;
  }

  std::optional<TimeGrid> grid_of(double unit_s) const {
    const std::vector<double> times_s = in_seconds(unit_s);
    const double rounding_s = last_place(times_) * unit_s;
    const std::optional<double> likely_hz =
        user_rate_hz_ ? user_rate_hz_ : track_.block->stated_rate_hz;
    if (!track_.has_frames) return find_grid(times_s, rounding_s, likely_hz);
    // Times beside frames may have been rounded twice, or computed with a rounded step.
    const double step_s = (times_s.back() - times_s.front()) / (frames_.back() - frames_.front());
    const std::optional<TimeGrid> grid = fit_grid(times_s, frames_, rounding_s, likely_hz);
    return grid ? grid : fit_grid(times_s, frames_, std::max(rounding_s, step_s / 2), likely_hz);
  }

  TimeGrid grid_or_refuse(double unit_s) const {
    if (std::optional<TimeGrid> grid = grid_of(unit_s)) return std::move(*grid);
    refuse_table("the times are rounded too coarsely, or too uneven, to tell each row's frame",
                 "Export them again with more decimals, or as frame numbers");
  }

  void from_times(double unit_s) {
    constexpr double kFarOff = 60.0;  // Beyond any wrong rate, and short of a wrong prefix.
    const double pace = slowness(track_, unit_m_, rig_) * unit_s;
    if (!(pace > 1 / kFarOff && pace < kFarOff * kMostSlowness)) {
      refuse_table(fmt::format("in the stated unit of time the launch takes {:.3g} times as long "
                               "as with no friction",
                               pace),
                   "Add --set table.time_unit=s (or ms, or frames); if a mark parts the thousands, "
                   "name the decimal one with --set table.decimal_mark");
    }
    const bool rises = std::ranges::min(steps_of(times_)) > 0.0;
    std::optional<TimeGrid> grid = rises ? grid_of(unit_s) : grid_or_refuse(unit_s);
    launch_.rate_source = user_rate_hz_ ? RateSource::user : RateSource::table_times;
    if (!grid) return keep_uneven(in_seconds(unit_s), pace);
    note_shift(*grid, in_seconds(unit_s));
    const double stride = frames_per_step(grid->rate_hz, pace);
    launch_.frame_rate_hz = user_rate_hz_.value_or(grid->rate_hz);
    const double first =
        track_.has_frames ? 0.0 : first_frame(grid->origin_s * grid->rate_hz * stride);
    for (const double index : grid->index) {
      add_point(first + index * stride, (first + index * stride) / launch_.frame_rate_hz);
    }
  }

  // The video's own number, if the times count from its start.
  static double first_frame(double frames_from_zero) {
    constexpr double kLongestVideo = 1e8;
    return frames_from_zero > 0.0 && frames_from_zero < kLongestVideo ? std::round(frames_from_zero)
                                                                      : 0.0;
  }

  // Steps of 1/30 s in a film at 240 frames/s are either every eighth frame, or every frame of a
  // slow-motion file whose rate the tracking program never learnt. The motion tells which.
  bool is_real_time(double step_rate_hz, double pace) const {
    constexpr double kUsualMostSlowness = 2.6;
    return pace <= kUsualMostSlowness || !rig_.table.time_unit.empty() ||
           pace * step_rate_hz * playback_stride(step_rate_hz) / *user_rate_hz_ < kLeastSlowness;
  }

  double frames_per_step(double step_rate_hz, double pace) {
    if (!user_rate_hz_) return 1.0;
    const std::optional<double> stride = whole_ratio(*user_rate_hz_, step_rate_hz);
    if (stride && (*stride == 1.0 || is_real_time(step_rate_hz, pace))) return *stride;
    return as_slow_motion(step_rate_hz);
  }

  double as_slow_motion(double step_rate_hz) {
    const double stride = playback_stride(step_rate_hz);
    inferred_ = fmt::format("time: one frame for each {:.4g} s", 1 / (step_rate_hz * stride));
    return stride;
  }

  void note_shift(const TimeGrid& grid, const std::vector<double>& times_s) {
    constexpr double kWorthSaying = 0.01;  // Of a step.
    double largest_s = 0.0;
    for (std::size_t i = 0; i < times_s.size(); ++i) {
      largest_s =
          std::max(largest_s, std::abs(grid.origin_s + grid.index[i] / grid.rate_hz - times_s[i]));
    }
    if (largest_s * grid.rate_hz < kWorthSaying) return;
    launch_.findings.push_back({FindingKind::regridded_times,
                                {{"rate_hz", grid.rate_hz}, {"largest_shift_s", largest_s}}});
  }

  // Times that lie on no grid are taken as they are, and the frames only number them.
  void keep_uneven(std::vector<double> times_s, double pace) {
    const double step_rate_hz = 1.0 / quantile_of(steps_of(times_s), 0.5);
    launch_.frame_rate_hz = user_rate_hz_.value_or(step_rate_hz);
    if (user_rate_hz_ && !is_real_time(step_rate_hz, pace)) {
      const double slowdown = *user_rate_hz_ / (step_rate_hz * as_slow_motion(step_rate_hz));
      for (double& time_s : times_s) time_s /= slowdown;
    }
    const std::vector<double> steps = steps_of(times_s);
    double frame = 0.0;
    for (std::size_t i = 0; i < times_s.size(); ++i) {
      if (i > 0) frame += std::max(1.0, std::round(steps[i - 1] * launch_.frame_rate_hz));
      add_point(track_.has_frames ? frames_[i] : frame, times_s[i] - times_s[0]);
    }
  }

  LaunchTrack& launch_;
  const TableTrack& track_;
  double unit_m_;
  const Rig& rig_;
  std::optional<double> user_rate_hz_;
  std::vector<double> times_;  // In the table's unit.
  std::vector<double> frames_;
  std::string inferred_;
};

}  // namespace

std::string set_clock(LaunchTrack& launch, const TableTrack& track, double unit_m, const Rig& rig) {
  return ClockSetter(launch, track, unit_m, rig).run();
}

}  // namespace slipfit
