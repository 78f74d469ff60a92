#include "acquisition/tables/launch_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "acquisition/tables/launch_columns.h"
#include "acquisition/tables/series.h"
#include "acquisition/tables/track_motion.h"
#include "base/text.h"

namespace slipfit {
namespace {

constexpr std::string_view kRemedy =
    "Use the table as slipfit wrote it; only the measured values may be changed or emptied";

std::string key_for(std::string_view heading) { return replaced(lower_case(heading), " ", "_"); }
std::string key_of(const Column& column) { return key_for(column.heading.text); }

// Each has a column for its origin.
std::vector<MeasuredChannel> stored_channels(const Block& block) {
  std::vector<MeasuredChannel> channels;
  for (const Column& column : block.columns) {
    const std::string name = key_for(column.heading.name);
    const std::string stem = name.substr(0, name.rfind("_origin"));
    if (name == stem + "_origin_mm") channels.push_back({stem, "m"});
    if (name == stem + "_origin") channels.push_back({stem, column.heading.unit_text});
  }
  return channels;
}

class LaunchRows {
 public:
  explicit LaunchRows(const Block& block) : block_(block) {
    for (std::size_t i = 0; i < block.columns.size(); ++i)
      columns_.emplace(key_of(block.columns[i]), i);
  }

  // The names of the events, which each have a column NAME_source_time_s.
  std::vector<std::string> event_prefixes() const {
    constexpr std::string_view kEnd = "_source_time_s";
    std::vector<std::string> prefixes;
    for (const Column& column : block_.columns) {
      const std::string key = key_of(column);
      if (key.ends_with(kEnd)) prefixes.push_back(key.substr(0, key.size() - kEnd.size()));
    }
    return prefixes;
  }

  // The rows of each launch, in order of time.
  std::vector<std::vector<std::size_t>> by_launch() {
    std::vector<std::vector<std::size_t>> launches;
    std::map<std::pair<std::string, std::string>, std::size_t> indices;
    std::vector<double> times_s;
    for (row_ = 0; row_ < block_.rows.size(); ++row_) {
      const auto [index, is_new] =
          indices.try_emplace({text("source"), text("launch")}, launches.size());
      if (is_new) launches.emplace_back();
      launches[index->second].push_back(row_);
      times_s.push_back(number("source_time_s"));
    }
    for (auto& rows : launches)
      std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return times_s[row]; });
    return launches;
  }

  const LaunchRows& at(std::size_t row) {
    row_ = row;
    return *this;
  }

  bool has(std::string_view name) const { return columns_.contains(key_for(name)); }

  const std::string& text(std::string_view name) const { return cell(name).text; }

  std::optional<double> optional_number(std::string_view name) const {
    if (cell(name).is_word()) refuse(name);
    const auto column = columns_.find(key_for(name));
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
    const auto column = columns_.find(key_for(name));
    return block_.rows[row_]->at(column == columns_.end() ? kMaxColumns : column->second);
  }

  const Block& block_;
  std::map<std::string, std::size_t, std::less<>> columns_;
  std::size_t row_ = 0;
};

Measurement launch_in(const LaunchRows& row, const std::vector<MeasuredChannel>& channels) {
  constexpr double kMinRateHz = 1e-3;
  const std::optional<RateSource> rate_source = rate_source_named(row.text("rate_source"));
  if (!rate_source) row.refuse("rate_source");
  Measurement launch{.source = row.text("source"),
                     .name = row.text("launch"),
                     .frame_rate_hz = row.number("frame_rate_hz", kMinRateHz),
                     .rate_source = *rate_source,
                     .channels = channels,
                     .starts_after_release = row.number("starts_after_release") != 0.0};
  launch.file_rate_hz = row.optional_number("file_rate_hz");
  launch.path_slope_rad = row.optional_number("path_slope_rad");
  for (const std::string& name : row.event_prefixes()) {
    if (!row.optional_number(name + "_frame")) continue;
    launch.events.push_back({name == kDetachmentPrefix ? std::string(kDetachment) : name,
                             row.number(name + "_frame"), row.number(name + "_source_time_s"),
                             row.number(name + "_u_s", 0.0), row.number(name + "_readout_share")});
  }
  for (const auto& [heading, error] : kErrorColumns) {
    if (heading == "scale_u" || row.has(heading)) launch.errors.*error = row.number(heading, 0.0);
  }
  return launch;
}

std::optional<Target> body_in(const LaunchRows& row, std::size_t body) {
  const auto px = [&](std::string_view name) { return row.number(body_heading(name, body)); };
  if (!row.optional_number(body_heading("x", body))) return std::nullopt;
  if (row.optional_number(body_heading("width", body)))
    return Target{{px("x"), px("y")}, px("width"), px("height")};
  return Target::of({{px("x"), px("y")}, px("radius")});
}

void add_row(Measurement& launch, const LaunchRows& row) {
  launch.frame.push_back(static_cast<int>(row.number("frame")));
  launch.time_s.push_back(row.number("source_time_s"));
  launch.readout_share.push_back(row.number("readout_share"));
  for (MeasuredChannel& channel : launch.channels) {
    const ChannelHeadings of(channel.name, channel.unit, launch.channels.size() == 1);
    std::optional<double>& value = channel.values.emplace_back(row.optional_number(of.value));
    if (value) value = (row.number(of.value) - row.number(of.origin)) / of.per_unit;
    channel.sigma.push_back(row.number(of.sigma, 0.0) / of.per_unit);
    channel.resolution = row.number(of.resolution, 0.0) / of.per_unit;
    channel.unit_is_assumed = row.optional_number(of.unit_is_assumed).value_or(0.0) != 0.0;
  }
  for (std::size_t body = 0; row.has(body_heading("x", body)); ++body) {
    if (body == launch.bodies.size()) launch.bodies.emplace_back();
    launch.bodies[body].push_back(body_in(row, body));
  }
  const std::optional<std::vector<Finding>> findings = findings_from_text(row.text("findings"));
  if (!findings) row.refuse("findings");
  launch.findings.insert(launch.findings.end(), findings->begin(), findings->end());
}

// Format 1 has no columns for these two errors: its fit took them from the findings, by this rule.
void migrate_errors(Measurement& launch) {
  constexpr double kBendOfMarksPerM = 0.25;
  constexpr double kMinDiscrepancy = 0.02;
  double& discrepancy = launch.errors.scale_discrepancy;
  for (Finding finding : launch.findings) {
    const double expected_mm = finding.figures["expected_mm"];
    const double off = expected_mm > 0.0 ? finding.figures["measured_mm"] / expected_mm - 1 : 0.0;
    const double disagreement = std::abs(finding.figures["disagreement"]);
    if (finding.kind == FindingKind::scale_from_marks)
      launch.errors.bend_u_per_m = kBendOfMarksPerM;
    if (finding.kind == FindingKind::travel_mismatch)
      discrepancy = std::max({discrepancy, std::abs(off), kMinDiscrepancy});
    if (finding.kind == FindingKind::cues_disagree && disagreement > kMinDiscrepancy)
      discrepancy = std::max(discrepancy, disagreement);
  }
}

void finish(Measurement& launch, const TableRequest& request) {
  const WantedChannel& wanted = request.channels.front();
  MeasuredChannel& first = launch.channels.front();
  if (std::ranges::count(wanted.other_headings, first.name) > 0) first.name = wanted.name;
  const auto is_there = [&](const WantedChannel& one) {
    return one.optional || launch.channel(one.name);
  };
  if (!std::ranges::all_of(request.channels, is_there) &&
      (first.name != "x1" || request.expected)) {
    refuse_table(fmt::format("it is a launch of another experiment, which measures {}",
                             in_quotes(first.name)),
                 "Name that experiment with --model");
  }
  if (present(first.values).size() < kMinRows ||
      std::ranges::adjacent_find(launch.time_s) != launch.time_s.end()) {
    refuse_table(fmt::format("launch {} has fewer than {} positions, or a row twice",
                             in_quotes(launch.name), kMinRows),
                 std::string(kRemedy));
  }
  if (!request.frame_rate_hz) return;
  launch = retimed(std::move(launch), request.frame_rate_hz->value);
  launch.rate_source = RateSource::user;
  std::erase_if(launch.findings,
                [](const Finding& finding) { return finding.kind == FindingKind::assumed_rate; });
}

}  // namespace

bool is_launch_table(const Block& block) {
  return std::ranges::count(block.columns, "rate_source", key_of) > 0 &&
         !stored_channels(block).empty();
}

void keep_roles_of_track(Block& block) {
  const std::vector<MeasuredChannel> channels = stored_channels(block);
  const ChannelHeadings of(channels[0].name, channels[0].unit, channels.size() == 1);
  const std::string of_track[] = {"frame", key_for(of.time), key_for(of.value), "launch"};
  for (Column& column : block.columns) {
    if (std::ranges::count(of_track, key_of(column)) == 0) column.heading.role = Role::unused;
  }
}

std::vector<Measurement> read_launch_tables(const std::vector<Block>& blocks,
                                            const TableRequest& request) {
  std::vector<Measurement> launches;
  for (const Block& block : blocks) {
    if (!is_launch_table(block)) continue;
    LaunchRows row(block);
    for (const std::vector<std::size_t>& rows : row.by_launch()) {
      check_limit(launches.size() + 1, kMaxTracks, "launches");
      Measurement& launch =
          launches.emplace_back(launch_in(row.at(rows[0]), stored_channels(block)));
      for (const std::size_t index : rows) add_row(launch, row.at(index));
      if (!row.has("scale_discrepancy")) migrate_errors(launch);
      finish(launch, request);
    }
  }
  return launches;
}

}  // namespace slipfit
