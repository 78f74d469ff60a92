// Tables as people and programs save them: text, XLSX, JSON, XML and Tracker's projects.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "acquisition/config/rig.h"
#include "base/launch_track.h"

namespace slipfit {

// Whether the file holds a table, judged by its contents: false for a video, a picture or a folder.
[[nodiscard]] bool is_table_file(const std::filesystem::path& path);

// The ladder's launches in a table, which may also be a launch's CSV that slipfit wrote.
[[nodiscard]] std::vector<LaunchTrack> read_launches(const std::filesystem::path& path,
                                                     const Rig& rig);

// Any table with one row of headings, for parameter sweeps and the other rigs' tracks.
struct NamedColumns {
  struct Column {
    std::string name;  // Without its unit, if that stood in brackets.
    std::string unit;
    std::vector<std::string> text;
    std::vector<std::optional<double>> numbers;  // Empty where the cell is no number.
  };
  std::vector<Column> columns;  // All equally long.
  std::vector<int> lines;       // Where each row stands in the file, for messages.
};
[[nodiscard]] NamedColumns read_named_columns(const std::filesystem::path& path,
                                              const Rig::Table& options = {});

}  // namespace slipfit
