#include "acquisition/tables/track_clock.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "acquisition/tables/frame_grid.h"
#include "acquisition/tables/series.h"
#include "base/statistics.h"
#include "base/text.h"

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
  ClockSetter(Measurement& launch, const TableTrack& track, double unit_m,
              const TableRequest& request)
      : launch_(launch), track_(track), unit_m_(unit_m), request_(request) {
    if (request.frame_rate_hz) user_rate_hz_ = request.frame_rate_hz->value;
    for (const TrackRow& sample : track.samples) {
      if (sample.time) times_.push_back(*sample.time);
      if (track.has_frames) frames_.push_back(*sample.frame);
    }
  }

  std::string run() {
    const bool has_times = times_.size() == track_.samples.size() && times_.back() > times_.front();
    if (track_.has_frames && ((user_rate_hz_ && request_.expected) || !has_times)) {
      from_frames(frames_);
      return {};
    }
    const Unit* unit = request_.options.time_unit.empty() ? track_.time_unit
                                                          : find_unit(request_.options.time_unit);
    if (unit == nullptr || unit->is_of_position()) {
      unit = &infer_time_unit(track_, unit_m_, request_);
      if (request_.along_a_line) inferred_ = fmt::format("time: {}", unit->name);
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
    if (!user_rate_hz_ && !stated_hz && !request_.expected)
      refuse_table("it counts frames, at no known rate", "Give the capture rate with --fps");
    launch_.frame_rate_hz = user_rate_hz_ ? *user_rate_hz_
                            : stated_hz   ? *stated_hz
                                          : request_.expected->usual_rate_hz;
    launch_.rate_source = user_rate_hz_ ? RateSource::user
                          : stated_hz   ? RateSource::tag
                                        : RateSource::assumed;
    if (launch_.rate_source == RateSource::assumed) {
      launch_.findings.push_back({FindingKind::assumed_rate, {{"rate_hz", launch_.frame_rate_hz}}});
    }
    for (const double frame : frames) add_point(frame, frame / launch_.frame_rate_hz);
  }

  void add_point(double frame, double time_s) {
    constexpr double kLargestFrame = 1e9;
    const int line = track_.samples[launch_.rows()].line;
    if (!(std::abs(frame) < kLargestFrame) ||
        (!launch_.frame.empty() && std::lround(frame) <= launch_.frame.back())) {
      refuse_table(fmt::format("line {} comes to frame {:.6g}, which cannot follow the row before",
                               line, frame),
                   "Correct it; if the column holds times, add --set table.time_unit=s (or ms)");
    }
    launch_.frame.push_back(static_cast<int>(std::lround(frame)));
    launch_.time_s.push_back(time_s);
    launch_.readout_share.push_back(0.0);
  }

  std::vector<double> in_seconds(double unit_s) const {
    std::vector<double> times_s = times_;
    for (double& time : times_s) time *= unit_s;
    return times_s;
  }

  std::optional<FrameGrid> grid_of(double unit_s) const {
    const std::vector<double> times_s = in_seconds(unit_s);
    const double rounding_s = last_place(times_) * unit_s;
    const std::optional<double> likely_hz =
        user_rate_hz_ ? user_rate_hz_ : track_.block->stated_rate_hz;
    if (!track_.has_frames) return find_grid(times_s, rounding_s, likely_hz);
    // Times beside frames may have been rounded twice, or computed with a rounded step.
    const double step_s = (times_s.back() - times_s.front()) / (frames_.back() - frames_.front());
    const std::optional<FrameGrid> grid = fit_grid(times_s, frames_, rounding_s, likely_hz);
    return grid || !request_.expected
               ? grid
               : fit_grid(times_s, frames_, std::max(rounding_s, step_s / 2), likely_hz);
  }

  FrameGrid grid_or_refuse(double unit_s) const {
    if (std::optional<FrameGrid> grid = grid_of(unit_s)) return std::move(*grid);
    refuse_table("the times are rounded too coarsely, or too uneven, to tell each row's frame",
                 "Export them again with more decimals, or as frame numbers");
  }

  void from_times(double unit_s) {
    constexpr double kFarOff = 60.0;  // Beyond any wrong rate, and short of a wrong prefix.
    const double pace =
        request_.expected ? slowness(track_, unit_m_, *request_.expected) * unit_s : 1.0;
    if (!(pace > 1 / kFarOff && pace < kFarOff * kMaxSlowness)) {
      refuse_table(fmt::format("in the stated unit of time the launch takes {:.3g} times as long "
                               "as with no friction",
                               pace),
                   "Add --set table.time_unit=s (or ms, or frames); if a mark parts the thousands, "
                   "name the decimal one with --set table.decimal_mark");
    }
    const bool rises = std::ranges::min(steps_of(times_)) > 0.0;
    std::optional<FrameGrid> grid = rises ? grid_of(unit_s) : grid_or_refuse(unit_s);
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
  // slow-motion file whose rate the tracking program never learnt. The motion tells which. With
  // none expected, the user's rate overrides the times, unless no file is played as fast as they
  // step.
  bool is_real_time(double step_rate_hz, double pace) const {
    constexpr double kUsualMostSlowness = 2.6;
    constexpr double kMaxPlaybackHz = 61.0;
    if (!request_.expected) {
      return request_.along_a_line &&
             (step_rate_hz > kMaxPlaybackHz || !request_.options.time_unit.empty());
    }
    return pace <= kUsualMostSlowness || !request_.options.time_unit.empty() ||
           pace * step_rate_hz * playback_stride(step_rate_hz) / *user_rate_hz_ < kMinSlowness;
  }

  double frames_per_step(double step_rate_hz, double pace) {
    if (!user_rate_hz_ || track_.has_frames) return 1.0;
    const std::optional<double> stride = whole_ratio(*user_rate_hz_, step_rate_hz);
    if (stride && (*stride == 1.0 || is_real_time(step_rate_hz, pace))) return *stride;
    return as_slow_motion(step_rate_hz);
  }

  double as_slow_motion(double step_rate_hz) {
    const double stride = playback_stride(step_rate_hz);
    inferred_ = fmt::format("time: one frame for each {:.4g} s", 1 / (step_rate_hz * stride));
    return stride;
  }

  void note_shift(const FrameGrid& grid, const std::vector<double>& times_s) {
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
    std::vector<double> periods_s = steps_of(times_s);
    for (std::size_t i = 0; track_.has_frames && !request_.expected && i < periods_s.size(); ++i)
      periods_s[i] /= frames_[i + 1] - frames_[i];
    const double step_rate_hz = 1.0 / quantile_of(periods_s, 0.5);
    launch_.frame_rate_hz = user_rate_hz_.value_or(step_rate_hz);
    if (user_rate_hz_ && (track_.has_frames || !is_real_time(step_rate_hz, pace))) {
      const double stride = track_.has_frames ? 1.0 : as_slow_motion(step_rate_hz);
      for (double& time_s : times_s) time_s /= *user_rate_hz_ / (step_rate_hz * stride);
    }
    const std::vector<double> steps = steps_of(times_s);
    double frame = 0.0;
    for (std::size_t i = 0; i < times_s.size(); ++i) {
      if (i > 0) frame += std::max(1.0, std::round(steps[i - 1] * launch_.frame_rate_hz));
      add_point(track_.has_frames ? frames_[i] : frame, times_s[i] - times_s[0]);
    }
  }

  Measurement& launch_;
  const TableTrack& track_;
  double unit_m_;
  const TableRequest& request_;
  std::optional<double> user_rate_hz_;
  std::vector<double> times_;  // In the table's unit.
  std::vector<double> frames_;
  std::string inferred_;
};

}  // namespace

void set_clock(Measurement& launch, const TableTrack& track, const LengthScale& scale,
               const TableRequest& request) {
  std::vector<std::string> inferred = {ClockSetter(launch, track, scale.unit_m, request).run()};
  if (!scale.inferred_name.empty()) inferred.push_back("length: " + scale.inferred_name);
  std::erase(inferred, "");
  if (inferred.empty()) return;
  launch.findings.push_back(
      {.kind = FindingKind::inferred_units, .subject = joined(inferred, ", ")});
}

}  // namespace slipfit
