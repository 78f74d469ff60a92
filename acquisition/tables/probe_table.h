// How a table was read, whether or not it holds a launch of the ladder.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "acquisition/config/rig.h"

namespace slipfit {

// Texts are empty where the format or the file has no such thing.
struct TableProbe {
  std::string format;  // "text", "XLSX", "Tracker project", ...
  std::string encoding;
  std::string separator;     // "tab", "space", or the separator itself.
  std::string decimal_mark;  // ".", "," or "both".

  struct Column {
    std::string name;  // Its number from 1, if it has no heading.
    std::string unit;
    std::string role;  // "time", "frame", "x", "y", "position", "launch" or "unused".
  };
  std::vector<Column> columns;  // Of the first block of rows that holds a track.

  struct Track {
    std::string name;
    std::size_t rows = 0;  // Those with a position.
    double x_min = 0.0;    // In the file's own unit.
    double x_max = 0.0;
    std::string length_unit;
    std::string time_unit;
  };
  std::vector<Track> tracks;
};

[[nodiscard]] TableProbe probe_table(const std::filesystem::path& path,
                                     const Rig::Table& options = {});

}  // namespace slipfit
