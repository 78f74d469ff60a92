#include "acquisition/tables/read_table.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "acquisition/tables/column_roles.h"
#include "acquisition/tables/launch_table.h"
#include "acquisition/tables/series.h"
#include "acquisition/tables/track_choice.h"
#include "acquisition/tables/track_clock.h"
#include "acquisition/tables/track_motion.h"
#include "acquisition/tables/track_scale.h"
#include "base/text.h"

namespace slipfit {
namespace {

// A column that is headed as a clock or a place, and is spelt in a way that cannot be read.
void check_spelling(const Block& block) {
  for (std::size_t i = 0; i < block.columns.size(); ++i) {
    const Role role = parse_heading(block.columns[i].heading.text).role;
    const Cell& cell = block.rows.front()->at(i);
    if (!(is_clock(role) || is_place(role)) || !cell.is_word()) continue;
    refuse_table(no_number_at(block, *block.rows.front(), i),
                 "Write plain numbers in that column, as in 12.5");
  }
}

void check_columns(const Table& table, const std::vector<TableTrack>& tracks) {
  const auto has_clock = [](const TableTrack& track) {
    return std::ranges::any_of(track.samples,
                               [](const Sample& sample) { return sample.time || sample.frame; });
  };
  if (std::ranges::any_of(tracks, has_clock)) return;
  for (const Block& block : table.blocks) check_spelling(block);
  refuse_table(
      tracks.empty() ? "no column of positions was found"
                     : "no column of times or frames was found",
      "Name the columns, with --set table.time_column=NAME --set table.position_column=NAME; "
      "`slipfit probe` shows how the table was read");
}

// Launches under one heading share its unit, and the longest of them shows it best.
std::vector<LengthScale> length_scales(const std::vector<TableTrack>& tracks, const Rig& rig) {
  std::map<const Block*, std::pair<double, const TableTrack*>> longest;
  for (const TableTrack& track : tracks) {
    if (track.length_unit != nullptr) continue;
    const double travel = motion_of(track).travel;
    if (travel > longest[track.block].first) longest[track.block] = {travel, &track};
  }
  std::map<const Block*, LengthScale> shared;
  for (const auto& [block, track] : longest) shared[block] = length_scale(*track.second, rig);
  std::vector<LengthScale> scales;
  for (const TableTrack& track : tracks) {
    scales.push_back(track.length_unit == nullptr ? shared.at(track.block)
                                                  : length_scale(track, rig));
  }
  return scales;
}

// Readings by hand often move in steps of 5 or 10 on purpose, and are finer than that.
double resolution_of(const TableTrack& track) {
  const Pixel direction = motion_of(track).direction;
  const bool follows_y = std::abs(direction.y) > std::abs(direction.x) && !track.is_upright;
  Numbers readings;
  for (const Sample& sample : track.samples) readings.push_back(follows_y ? sample.y : sample.x);
  const std::vector<double> values = present(readings);
  const double step = common_step(values);
  const bool repeats = std::ranges::adjacent_find(values) != values.end();
  return repeats || step < 1.0 ? step : last_place(values);
}

LaunchTrack launch_of(const TableTrack& track, const LengthScale& scale, const Rig& rig) {
  LaunchTrack launch{.name = track.name,
                     .resolution_m = resolution_of(track) * scale.unit_m,
                     .starts_after_release = rig.table.starts_after_release};
  std::vector<std::string> inferred = {set_clock(launch, track, scale.unit_m, rig)};
  if (!scale.inferred_name.empty()) inferred.push_back("length: " + scale.inferred_name);
  std::erase(inferred, "");
  if (!inferred.empty()) {
    launch.findings.push_back(
        {.kind = FindingKind::inferred_units, .subject = joined(inferred, ", ")});
  }
  const Numbers along = displacements(track);
  for (std::size_t i = 0; i < along.size(); ++i) {
    if (along[i]) launch.points[i].displacement_m = *along[i] * scale.unit_m;
  }
  // Side by side, the shorter launches end in empty rows.
  while (!launch.points.back().displacement_m) launch.points.pop_back();
  return launch;
}

// Each groove has a ruler, and two columns of readings may be the two balls' rather than launches.
bool is_read_from_the_wall(const std::vector<TableTrack>& tracks, std::size_t i,
                           const LengthScale& scale, const Rig& rig) {
  const auto follows = [&](std::size_t lower) {
    return lower < tracks.size() && is_upper_ball(tracks[i], tracks[lower], scale.unit_m, rig) &&
           !is_upper_ball(tracks[lower], tracks[i], scale.unit_m, rig);
  };
  return follows(i - 1) || follows(i + 1);
}

// It has "Time (ms)" in the user's language, then only the tracks' names, and smooths by default.
bool is_from_kinematics_dialog(const Block& block) {
  const Heading& first = block.columns[0].heading;
  return first.role == Role::time && first.word != "t" && first.unit_text == "ms" &&
         std::all_of(block.columns.begin() + 1, block.columns.end(), [](const Column& column) {
           return column.heading.unit_text.empty() && column.heading.unit == nullptr &&
                  !is_place(parse_heading(column.heading.text).role);
         });
}

std::vector<LaunchTrack> launches_in(Table& table, const std::string& source, const Rig& rig) {
  std::vector<LaunchTrack> launches;
  for (const Block& block : table.blocks) {
    if (is_launch_table(block))
      std::ranges::move(read_launch_table(block, rig), std::back_inserter(launches));
  }
  if (!launches.empty()) return launches;

  std::vector<TableTrack> tracks = find_tracks(table, rig.table);
  check_columns(table, tracks);
  const ChosenTracks chosen = choose_tracks(std::move(tracks), rig.table.track);
  const std::vector<LengthScale> scales = length_scales(chosen.tracks, rig);
  for (std::size_t i = 0; i < scales.size(); ++i) {
    if (!is_read_from_the_wall(chosen.tracks, i, scales[i], rig))
      launches.push_back(launch_of(chosen.tracks[i], scales[i], rig));
  }
  if (launches.size() < scales.size()) {
    for (LaunchTrack& launch : launches)
      launch.findings.push_back({.kind = FindingKind::chosen_track, .subject = launch.name});
  }

  std::vector<Finding>& findings = launches.front().findings;
  findings.insert(findings.end(), chosen.findings.begin(), chosen.findings.end());
  findings.insert(findings.end(), table.file.findings.begin(), table.file.findings.end());
  if (is_from_kinematics_dialog(*chosen.tracks.front().block)) {
    findings.push_back({.kind = FindingKind::filtered_input,
                        .subject = "the low-pass filter of Kinovea's kinematics dialog"});
  }
  for (LaunchTrack& launch : launches) {
    launch.source = source;
    for (Finding& finding : launch.findings) finding.source = source;
  }
  return launches;
}

const Block& block_to_read(Table& table, const Rig::Table& options) {
  if (options.track.empty()) {
    return *std::ranges::max_element(table.blocks, {},
                                     [](const Block& block) { return block.rows.size(); });
  }
  std::vector<TableTrack> tracks = find_tracks(table, {});
  keep_named(tracks, options.track);
  return *tracks.front().block;
}

NamedColumns named_columns(const Block& block) {
  NamedColumns table;
  for (const Row* row : block.rows) table.lines.push_back(row->line);
  for (std::size_t i = 0; i < block.columns.size(); ++i) {
    const Heading& heading = block.columns[i].heading;
    NamedColumns::Column column{
        column_name(block, i), heading.unit_text, {}, block.columns[i].numbers};
    for (const Row* row : block.rows) column.text.push_back(row->at(i).text);
    const bool is_padding =
        heading.text.empty() && std::ranges::count(column.text, "") == std::ssize(column.text);
    if (!is_padding) table.columns.push_back(std::move(column));
  }
  return table;
}

}  // namespace

std::vector<LaunchTrack> read_launches(const std::filesystem::path& path, const Rig& rig) {
  return with_table(path, rig.table, [&](Table& table) {
    return launches_in(table, path.filename().string(), rig);
  });
}

NamedColumns read_named_columns(const std::filesystem::path& path, const Rig::Table& options) {
  return with_table(path, options,
                    [&](Table& table) { return named_columns(block_to_read(table, options)); });
}

}  // namespace slipfit
