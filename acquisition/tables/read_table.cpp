#include "acquisition/tables/read_table.h"

#include <charconv>
#include <cmath>
#include <fstream>

#include "acquisition/input_error.h"
#include "acquisition/tables/text.h"
#include "acquisition/tables/text_file.h"

namespace slipfit {

bool is_table_file(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return false;
  std::string head(4096, '\0');
  std::ifstream file(path, std::ios::binary);
  head.resize(file.read(head.data(), 4096).gcount());
  return !head.empty() && !head.starts_with("ffconcat") && decode_text(head);
}

NamedColumns read_named_columns(const std::filesystem::path& path, const Rig::Table&) {
  const auto decoded = decode_text(read_bytes(path, 64));
  if (!decoded) throw InputError(path.string(), "this is no table", "Save it as CSV");
  NamedColumns table;
  int number = 0;
  for (const std::string_view line : split(decoded->text, '\n')) {
    ++number;
    if (line.empty()) continue;
    std::vector<std::string_view> cells = split(line, contains(line, ",") ? ',' : ' ');
    if (table.columns.empty()) {
      const bool has_headings = !is_digit(line[0]);
      for (const std::string_view cell : cells) {
        table.columns.push_back(
            {has_headings ? std::string(cell) : std::to_string(table.columns.size() + 1)});
      }
      if (has_headings) continue;
    }
    cells.resize(table.columns.size());
    table.lines.push_back(number);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      double value = 0.0;
      const auto read = std::from_chars(cells[i].data(), cells[i].data() + cells[i].size(), value);
      table.columns[i].text.emplace_back(cells[i]);
      table.columns[i].numbers.push_back(read.ec == std::errc() ? std::optional(value)
                                                                : std::nullopt);
    }
  }
  return table;
}

std::vector<LaunchTrack> read_launches(const std::filesystem::path& path, const Rig& rig) {
  const NamedColumns table = read_named_columns(path);
  const std::size_t count = table.columns.size();
  if (count < 2 || table.columns[count - 2].name != "frame" ||
      table.columns.back().name != "delta_mm") {
    throw InputError(path.string(), "the columns are unknown", "Give frame and delta_mm");
  }
  std::vector<LaunchTrack> launches;
  double rest_mm = 0.0;
  for (std::size_t row = 0; row < table.lines.size(); ++row) {
    const std::string name = count > 2 ? table.columns[0].text[row] : "1";
    const double frame = table.columns[count - 2].numbers[row].value();
    const double delta_mm = table.columns.back().numbers[row].value();
    if (launches.empty() || launches.back().name != name) {
      LaunchTrack launch{path.filename().string(), name, 240.0};
      if (rig.camera.frame_rate_hz) {
        launch.frame_rate_hz = rig.camera.frame_rate_hz->value;
        launch.rate_source = RateSource::user;
      } else {
        launch.findings.push_back({FindingKind::assumed_rate, {{"rate_hz", 240.0}}});
      }
      launch.resolution_m = 1e-3;
      launches.push_back(launch);
      rest_mm = delta_mm;
    }
    if (delta_mm != std::round(delta_mm)) launches.back().resolution_m = 1e-5;
    launches.back().points.push_back({static_cast<int>(frame),
                                      frame / launches.back().frame_rate_hz,
                                      (rest_mm - delta_mm) / 1000});
  }
  return launches;
}

}  // namespace slipfit
