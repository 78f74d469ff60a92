#include "calibration/rigs/fit/track_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "acquisition/tables/series.h"
#include "acquisition/tables/time_grid.h"
#include "base/input_error.h"
#include "base/statistics.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "calibration/inference/distributions.h"
#include "calibration/rigs/fit/track_model.h"

namespace slipfit {
namespace {

// A column, with the unit that its heading gives in brackets or as in "theta_rad".
struct FoundColumn {
  const NamedColumns::Column* column = nullptr;
  std::string unit;
};

class TrackReader {
 public:
  TrackReader(const NamedColumns& table, const std::string& source, const Rig& rig,
              FramesToFit frames)
      : table_(table), source_(source), options_(rig.table) {
    if (rig.camera.frame_rate_hz) rate_hz_ = rig.camera.frame_rate_hz->value;
    constexpr std::size_t kMostRows = 200'000;
    if (table.lines.size() > kMostRows) {
      refuse(fmt::format("it has {} rows", table.lines.size()),
             fmt::format("Thin it to at most {}", kMostRows));
    }
    read_times(frames);
  }

  // Columns x, y, x2, y2 and so on: in pixels, or else in any unit with y upwards.
  std::optional<PixelTracks> points(bool in_pixels) const {
    PixelTracks tracks{source_, time_s_, frames_, {}, findings_, in_pixels};
    for (int number = 1;; ++number) {
      const auto column = [&](const std::string& axis) {
        const std::string numbered = axis + std::to_string(number);
        const FoundColumn found =
            find({numbered, number == 1 ? axis : numbered}, in_pixels ? "px" : "m");
        return (found.unit == "px") == in_pixels ? found.column : nullptr;
      };
      const NamedColumns::Column* x = column("x");
      const NamedColumns::Column* y = column("y");
      if (x == nullptr || y == nullptr) break;
      auto& places = tracks.points.emplace_back(rows_.size());
      for (std::size_t i = 0; i < rows_.size(); ++i) {
        const std::size_t row = rows_[i];
        if (!x->numbers[row] || !y->numbers[row]) continue;
        places[i] = Pixel{*x->numbers[row], in_pixels ? *y->numbers[row] : -*y->numbers[row]};
      }
    }
    return tracks.points.empty() ? std::nullopt : std::optional(std::move(tracks));
  }

  // With no headings, the time and the channels that must be there stand in order.
  FoundColumn column_of(const TrackModel& model, std::size_t channel) const {
    if (channel == 0 && !options_.position_column.empty()) return named(options_.position_column);
    const TrackModel::Channel& wanted = model.channels[channel];
    const std::string place = std::to_string(channel + 2);
    std::vector<std::string_view> names{wanted.name};
    names.insert(names.end(), wanted.other_headings.begin(), wanted.other_headings.end());
    if (!wanted.optional) names.emplace_back(place);
    return find(names, wanted.unit);
  }

  MeasuredTrack channels(const TrackModel& model) const {
    MeasuredTrack track{
        .source = source_, .time_s = time_s_, .frames = frames_, .findings = findings_};
    for (const TrackModel::Channel& wanted : model.channels) {
      const FoundColumn found = column_of(model, track.channels.size());
      if (found.column == nullptr && wanted.optional) break;
      if (found.column == nullptr) {
        refuse(fmt::format("it has no column {}", wanted.name),
               fmt::format("Head a column {0}, or {0} ({1})", wanted.name, wanted.unit));
      }
      track.channels.push_back(channel_of(wanted, found));
    }
    return track;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause, const std::string& remedy) const {
    throw InputError(source_, cause, remedy);
  }

  FoundColumn find(const std::vector<std::string_view>& names, std::string_view si_unit) const {
    for (const std::string_view name : names) {
      for (const NamedColumns::Column& column : table_.columns) {
        const std::string heading = lower_case(column.name);
        if (replaced(heading, "_", "") == name) return {&column, column.unit};
        if (!heading.starts_with(std::string(name) + "_")) continue;
        const std::string suffix = heading.substr(name.size() + 1);
        if (factor_to_si(suffix, si_unit)) return {&column, suffix};
      }
    }
    return {};
  }

  FoundColumn named(const std::string& name) const {
    std::vector<std::string> names;
    for (const NamedColumns::Column& column : table_.columns) {
      if (column.name == name) return {&column, column.unit};
      names.push_back(column.name);
    }
    refuse("it has no column " + in_quotes(name), suggest_name(name, names));
  }

  double factor_of(const FoundColumn& found, const std::string& stated,
                   std::string_view si_unit) const {
    const std::string& unit = stated.empty() ? found.unit : stated;
    if (const auto factor = factor_to_si(unit, si_unit)) return *factor;
    refuse(fmt::format("{} cannot be in {}", found.column->name, in_quotes(unit)),
           fmt::format("Give it in {}", si_unit));
  }

  TrackChannel channel_of(const TrackModel::Channel& wanted, const FoundColumn& found) const {
    constexpr double kLongestTravelM = 10.0;
    const bool is_length = wanted.unit == "m";
    const std::string stated = is_length ? options_.length_unit : "";
    const double factor = factor_of(found, stated, wanted.unit);
    const bool has_unit = !stated.empty() || !found.unit.empty();
    TrackChannel channel{
        std::string(wanted.name), std::string(wanted.unit), {}, wanted.unit == "rad" && !has_unit};
    for (const std::size_t row : rows_) {
      auto& value = channel.values.emplace_back(found.column->numbers[row]);
      if (value) *value *= factor;
    }
    if (is_length && !has_unit && range_of(channel) > kLongestTravelM) {
      refuse(fmt::format("{} spans {:.4g} with no unit, too much for metres", channel.name,
                         range_of(channel)),
             "Name the unit, as in --set table.length_unit=mm");
    }
    return channel;
  }

  void read_times(FramesToFit wanted) {
    const std::string& chosen = options_.time_column;
    const FoundColumn time = chosen.empty() ? find({"t", "time", "1"}, "s") : named(chosen);
    const FoundColumn frame = find({"frame", "frames"}, "");
    const FoundColumn& clock = time.column != nullptr ? time : frame;
    if (clock.column == nullptr) {
      refuse("it has no column of times",
             "Head a column t, in seconds, or name one with --set table.time_column=NAME");
    }
    for (std::size_t row = 0; row < table_.lines.size(); ++row) {
      const std::optional<double>& value = clock.column->numbers[row];
      const auto number = frame.column != nullptr ? frame.column->numbers[row] : std::nullopt;
      const int index = static_cast<int>(std::clamp(number.value_or(row), -1e9, 1e9));
      if (!value || index < wanted.first || index > wanted.last) continue;
      if (!rows_.empty() && *value <= time_s_.back()) {
        refuse(fmt::format("the time does not rise in line {}", table_.lines[row]),
               "Give each run a table of its own, in order of time");
      }
      frames_.push_back(index);
      rows_.push_back(row);
      time_s_.push_back(*value);
    }
    if (rows_.size() < 2) refuse("it has fewer than two rows to fit", "Give the whole track");
    if (time.column != nullptr && !options_.time_unit.starts_with("frame")) {
      convert_times(time);
    } else if (rate_hz_) {
      for (double& time_s : time_s_) time_s /= *rate_hz_;
    } else {
      refuse("it counts frames, at no known rate", "Give the capture rate with --fps");
    }
  }

  void convert_times(const FoundColumn& time) {
    const double factor = factor_of(time, options_.time_unit, "s");
    const double rounding = last_place(time_s_);
    if (rounding >= 1.0 && time.unit.empty() && options_.time_unit.empty() && !rate_hz_) {
      refuse("its times are whole numbers with no unit",
             "Give the rate with --fps, or the unit as in --set table.time_unit=ms");
    }
    for (double& time_s : time_s_) time_s *= factor;
    regrid(rounding * factor);
    if (!rate_hz_) return;
    std::vector<double> periods_s;
    for (std::size_t i = 1; i < time_s_.size(); ++i) {
      periods_s.push_back((time_s_[i] - time_s_[i - 1]) / std::max(1, frames_[i] - frames_[i - 1]));
    }
    const double slowdown = sample_median(std::move(periods_s)) * *rate_hz_;
    for (double& time_s : time_s_) time_s /= slowdown;
  }

  void regrid(double rounding_s) {
    constexpr double kWorthTelling = 0.01;  // Of a frame.
    const std::optional<TimeGrid> grid = find_grid(time_s_, rounding_s, rate_hz_);
    if (!grid) return;
    double largest_shift_s = 0.0;
    for (std::size_t i = 0; i < time_s_.size(); ++i) {
      const double on_grid_s = grid->origin_s + grid->index[i] / grid->rate_hz;
      largest_shift_s = std::max(largest_shift_s, std::abs(on_grid_s - time_s_[i]));
      time_s_[i] = on_grid_s;
    }
    if (largest_shift_s * grid->rate_hz < kWorthTelling) return;
    findings_.push_back(
        {.kind = FindingKind::regridded_times,
         .figures = {{"rate_hz", grid->rate_hz}, {"largest_shift_s", largest_shift_s}},
         .source = source_});
  }

  const NamedColumns& table_;
  const std::string& source_;
  const Rig::Table& options_;
  std::optional<double> rate_hz_;
  std::vector<std::size_t> rows_;  // Those that have a time.
  std::vector<double> time_s_;
  std::vector<int> frames_;
  std::vector<Finding> findings_;
};

}  // namespace

ModelInput track_in_table(const FitRequest& request, const NamedColumns& table,
                          const std::string& source, FramesToFit frames) {
  const TrackReader reader(table, source, request.rig, frames);
  const TrackModel& model = *request.model.track;
  std::optional<PixelTracks> points;
  if (request.rig.table.position_column.empty()) points = reader.points(true);
  if (!points && reader.column_of(model, 0).column == nullptr) points = reader.points(false);
  if (points) return std::move(*points);
  return reader.channels(model);
}

}  // namespace slipfit
