#include "reports/tables/launch_csv.h"

#include <algorithm>

#include "acquisition/tables/launch_columns.h"
#include "reports/tables/csv.h"

namespace slipfit {
namespace {

using NamedCells = std::vector<std::pair<std::string, CsvCell>>;

constexpr int kDigitsToReadBack = 13;  // Enough to hide the last bits of a sum.
constexpr int kDigitsToRead = 8;

template <typename T>
std::optional<T> entry(const std::vector<T>& values, std::size_t index) {
  return index < values.size() ? std::optional<T>(values[index]) : std::nullopt;
}

void append(NamedCells& cells, const NamedCells& more) {
  cells.insert(cells.end(), more.begin(), more.end());
}

struct ChannelColumns {
  const MeasuredChannel& measured;
  const Channel& fitted;
  ChannelHeadings of;

  CsvCell cell(std::optional<double> value, int digits = kDigitsToReadBack) const {
    return value ? CsvCell::rounded(*value * of.per_unit, digits) : CsvCell();
  }

  NamedCells row_cells(std::size_t row) const {
    const std::optional<double> reading = entry(measured.values, row).value_or(std::nullopt);
    const std::optional<double> model = entry(fitted.model, row).value_or(std::nullopt);
    std::optional<double> value = entry(fitted.measured, row).value_or(std::nullopt);
    if (reading && !value) value = *reading + fitted.origin;
    return {{of.value, cell(value)},
            {of.model, cell(model, kDigitsToRead)},
            {of.residual, value && model ? cell(*value - *model, kDigitsToRead) : CsvCell()},
            {of.sigma, cell(entry(measured.sigma, row))},
            {of.set_aside, entry(fitted.set_aside, row).value_or(false)},
            {of.origin, reading ? cell(*value - *reading) : CsvCell()}};
  }
};

NamedCells body_cells(const std::vector<std::optional<Target>>& track, std::size_t body,
                      std::size_t row) {
  const std::optional<Target> seen = entry(track, row).value_or(std::nullopt);
  const Target at = seen.value_or(Target{});
  NamedCells cells;
  const auto add = [&](std::string_view quantity, double value_px, bool applies) {
    cells.emplace_back(body_heading(quantity, body), seen && applies ? value_px : CsvCell());
  };
  add("x", at.centre.x, true);
  add("y", at.centre.y, true);
  add("radius", at.radius_px(), at.is_ball);
  if (std::ranges::any_of(track, [](const auto& one) { return one && !one->is_ball; })) {
    add("width", at.width_px, !at.is_ball);
    add("height", at.height_px, !at.is_ball);
  }
  return cells;
}

// These stand in every row, so that rows can be deleted and tables joined.
NamedCells launch_cells(const Measurement& launch, const std::vector<ChannelColumns>& channels) {
  NamedCells cells = {{"source", launch.source},
                      {"launch", launch.name},
                      {"frame_rate_hz", launch.frame_rate_hz},
                      {"rate_source", rate_source_name(launch.rate_source)}};
  for (const auto& [heading, error] : kErrorColumns)
    cells.emplace_back(heading, launch.errors.*error);
  for (const ChannelColumns& channel : channels) {
    cells.emplace_back(channel.of.resolution, channel.cell(channel.measured.resolution));
    if (channel.measured.unit_is_assumed) cells.emplace_back(channel.of.unit_is_assumed, true);
  }
  cells.emplace_back("starts_after_release", launch.starts_after_release);
  if (launch.file_rate_hz) cells.emplace_back("file_rate_hz", *launch.file_rate_hz);
  if (launch.path_slope_rad) cells.emplace_back("path_slope_rad", *launch.path_slope_rad);
  for (const TimedEvent& event : launch.events) {
    const std::string name(event.name == kDetachment ? kDetachmentPrefix : event.name);
    append(cells, {{name + "_frame", event.frame},
                   {name + "_source_time_s", event.time_s},
                   {name + "_u_s", event.u_s},
                   {name + "_readout_share", event.readout_share}});
  }
  return cells;
}

}  // namespace

std::string launch_csv(const Measurement& launch, const LaunchResult& result) {
  const Channel unfitted;
  std::vector<ChannelColumns> channels;
  for (const MeasuredChannel& channel : launch.channels) {
    const std::size_t i = channels.size();
    const Channel& fitted = i < result.channels.size() ? result.channels[i] : unfitted;
    const std::string& name = fitted.name.empty() ? channel.name : fitted.name;
    channels.push_back({channel, fitted, {name, channel.unit, launch.channels.size() == 1}});
  }
  const NamedCells of_launch = launch_cells(launch, channels);
  const TimedEvent* release = launch.event(kRelease);

  const auto row_cells = [&](std::size_t row) {
    const std::optional<double> source_time_s = entry(launch.time_s, row);
    std::optional<double> time_s = entry(result.time_s, row);
    if (!time_s && source_time_s && release != nullptr) time_s = *source_time_s - release->time_s;
    NamedCells cells = {{"frame", entry(launch.frame, row)},
                        {channels.empty() ? "time_s" : channels[0].of.time,
                         CsvCell::rounded(time_s, kDigitsToRead)}};
    for (const ChannelColumns& channel : channels) append(cells, channel.row_cells(row));
    append(cells,
           {{"source_time_s", source_time_s}, {"readout_share", entry(launch.readout_share, row)}});
    for (std::size_t body = 0; body < launch.bodies.size(); ++body)
      append(cells, body_cells(launch.bodies[body], body, row));
    append(cells, of_launch);
    cells.emplace_back("findings", row == 0 ? findings_text(launch.findings) : "");
    return cells;
  };

  std::vector<std::string> headings;
  for (const auto& [heading, cell] : row_cells(0)) headings.push_back(heading);
  CsvWriter csv(headings);
  for (std::size_t row = 0; row < launch.rows(); ++row) {
    std::vector<CsvCell> cells;
    for (const auto& [heading, cell] : row_cells(row)) cells.push_back(cell);
    csv.add_row(cells);
  }
  return csv.text();
}

}  // namespace slipfit
