#include "acquisition/tables/launch_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "acquisition/tables/launch_words.h"
#include "acquisition/tables/track_motion.h"
#include "base/text.h"

namespace slipfit {
namespace {

constexpr std::string_view kRemedy =
    "Use the table as slipfit wrote it; only xi_mm may be changed or emptied";

std::string key_of(const Column& column) {
  return replaced(lower_case(column.heading.text), " ", "_");
}

class LaunchRows {
 public:
  explicit LaunchRows(const Block& block) : block_(block) {
    for (std::size_t i = 0; i < block.columns.size(); ++i)
      columns_.emplace(key_of(block.columns[i]), i);
  }

  bool next() { return ++row_ < block_.rows.size(); }

  const std::string& text(std::string_view name) const { return cell(name).text; }

  std::optional<double> optional_number(std::string_view name) const {
    if (cell(name).is_word()) refuse(name);
    const auto column = columns_.find(name);
    return column == columns_.end() ? std::nullopt : block_.columns[column->second].numbers[row_];
  }

  double number(std::string_view name, double least = -kLargest) const {
    const std::optional<double> value = optional_number(name);
    if (!value || *value < least || *value > kLargest) refuse(name);
    return *value;
  }

  [[noreturn]] void refuse(std::string_view name) const {
    refuse_table(fmt::format("line {} of this launch's table has {} for {}",
                             block_.rows[row_]->line, in_quotes(text(name)), name),
                 std::string(kRemedy));
  }

 private:
  static constexpr double kLargest = 2e9;  // A frame fits an int.

  const Cell& cell(std::string_view name) const {
    const auto column = columns_.find(name);
    return block_.rows[row_]->at(column == columns_.end() ? kMostColumns : column->second);
  }

  const Block& block_;
  std::map<std::string, std::size_t, std::less<>> columns_;
  std::size_t row_ = -1;
};

std::optional<ContactTime> contact_in(const LaunchRows& row, const std::string& name) {
  if (!row.optional_number(name + "_frame")) return std::nullopt;
  return ContactTime{row.number(name + "_frame"), row.number(name + "_source_time_s"),
                     row.number(name + "_u_s", 0.0), row.number(name + "_readout_share")};
}

LaunchTrack launch_in(const LaunchRows& row) {
  constexpr double kLeastRateHz = 1e-3;
  const std::optional<RateSource> rate_source = rate_source_named(row.text("rate_source"));
  if (!rate_source) row.refuse("rate_source");
  return {.source = row.text("source"),
          .name = row.text("launch"),
          .frame_rate_hz = row.number("frame_rate_hz", kLeastRateHz),
          .rate_source = *rate_source,
          .release = contact_in(row, "release"),
          .detachment = contact_in(row, "detach"),
          .scale_u = row.number("scale_u", 0.0),
          .resolution_m = row.number("resolution_mm", 0.0) / 1000,
          .starts_after_release = row.number("starts_after_release") != 0.0};
}

TrackPoint point_in(const LaunchRows& row) {
  TrackPoint point{.frame = static_cast<int>(row.number("frame")),
                   .time_s = row.number("source_time_s"),
                   .sigma_m = row.number("sigma_mm", 0.0) / 1000,
                   .readout_share = row.number("readout_share")};
  if (row.optional_number("xi_mm"))
    point.displacement_m = (row.number("xi_mm") - row.number("xi_origin_mm")) / 1000;
  if (row.optional_number("x_px")) {
    point.ball = Circle{{row.number("x_px"), row.number("y_px")}, row.number("radius_px")};
  }
  return point;
}

void restate_rate(LaunchTrack& launch, double rate_hz) {
  const double stretch = launch.frame_rate_hz / rate_hz;
  for (TrackPoint& point : launch.points) point.time_s *= stretch;
  for (std::optional<ContactTime>* contact : {&launch.release, &launch.detachment}) {
    if (!*contact) continue;
    (*contact)->time_s *= stretch;
    (*contact)->u_s *= stretch;
  }
  launch.frame_rate_hz = rate_hz;
  launch.rate_source = RateSource::user;
  std::erase_if(launch.findings,
                [](const Finding& finding) { return finding.kind == FindingKind::assumed_rate; });
}

void finish(LaunchTrack& launch, const Rig& rig) {
  std::ranges::stable_sort(launch.points, {}, &TrackPoint::time_s);
  const std::size_t rows = std::ranges::count_if(
      launch.points, [](const TrackPoint& point) { return point.displacement_m.has_value(); });
  if (rows < kFewestRows ||
      std::ranges::adjacent_find(launch.points, {}, &TrackPoint::time_s) != launch.points.end()) {
    refuse_table(fmt::format("launch {} has fewer than {} positions, or a row twice",
                             in_quotes(launch.name), kFewestRows),
                 std::string(kRemedy));
  }
  if (rig.camera.frame_rate_hz) restate_rate(launch, rig.camera.frame_rate_hz->value);
  launch.starts_after_release = launch.starts_after_release || rig.table.starts_after_release;
}

}  // namespace

bool is_launch_table(const Block& block) {
  return std::ranges::count(block.columns, "xi_origin_mm", key_of) > 0;
}

void keep_roles_of_track(Block& block) {
  constexpr std::string_view kOfTrack[] = {"frame", "time_s", "xi_mm", "launch"};
  for (Column& column : block.columns) {
    if (std::ranges::count(kOfTrack, key_of(column)) == 0) column.heading.role = Role::unused;
  }
}

std::vector<LaunchTrack> read_launch_table(const Block& block, const Rig& rig) {
  std::vector<LaunchTrack> launches;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (LaunchRows row(block); row.next();) {
    const auto [place, is_new] =
        places.try_emplace({row.text("source"), row.text("launch")}, launches.size());
    if (is_new) launches.push_back(launch_in(row));
    check_limit(launches.size(), kMostTracks, "launches");
    LaunchTrack& launch = launches[place->second];
    launch.points.push_back(point_in(row));
    std::optional<std::vector<Finding>> findings = findings_from_text(row.text("findings"));
    if (!findings) row.refuse("findings");
    for (Finding& finding : *findings) {
      finding.source = launch.source;
      launch.findings.push_back(std::move(finding));
    }
  }
  for (LaunchTrack& launch : launches) finish(launch, rig);
  return launches;
}

}  // namespace slipfit
