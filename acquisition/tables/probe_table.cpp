#include "acquisition/tables/probe_table.h"

#include <algorithm>

#include "acquisition/tables/column_roles.h"
#include "acquisition/tables/launch_table.h"
#include "acquisition/tables/series.h"
#include "acquisition/tables/table_track.h"
#include "base/enum_names.h"

namespace slipfit {
namespace {

std::string unit_name(const Unit* unit) { return unit == nullptr ? "" : std::string(unit->name); }

std::string separator_name(const std::string& separator) {
  if (separator == "\t") return "tab";
  return separator == " " ? "space" : separator;
}

TableProbe::Track summary_of(const TableTrack& track) {
  Numbers xs;
  for (const TrackRow& sample : track.samples) xs.push_back(sample.x);
  const auto [least, most] = std::ranges::minmax(present(xs));
  const bool only_frames = track.has_frames && track.time_unit == nullptr;
  return {track.name,
          track.rows(),
          least,
          most,
          unit_name(track.length_unit),
          only_frames ? "frames" : unit_name(track.time_unit)};
}

}  // namespace

TableProbe probe_table(const std::filesystem::path& path, const Rig::Table& options) {
  return with_table(path, options, [&](Table& table) {
    TableProbe probe{table.file.format, table.file.encoding, separator_name(table.file.separator),
                     table.decimal_marks.size() > 1 ? "both" : table.decimal_marks};
    for (Block& block : table.blocks) {
      if (is_launch_table(block)) keep_roles_of_track(block);
    }
    const std::vector<TableTrack> tracks = find_tracks(table, options);
    for (const TableTrack& track : tracks) probe.tracks.push_back(summary_of(track));
    const Block& block = tracks.empty() ? table.blocks.front() : *tracks.front().block;
    for (std::size_t i = 0; i < block.columns.size(); ++i) {
      const Heading& heading = block.columns[i].heading;
      probe.columns.push_back(
          {column_name(block, i),
           heading.unit == nullptr ? heading.unit_text : unit_name(heading.unit),
           std::string(enum_name(heading.role))});
    }
    return probe;
  });
}

}  // namespace slipfit
