#include "reports/tables/launch_csv.h"

#include <algorithm>
#include <cmath>

#include "acquisition/tables/launch_words.h"
#include "reports/tables/csv.h"

namespace slipfit {
namespace {

using NamedCells = std::vector<std::pair<std::string, CsvCell>>;

constexpr int kDigitsToReadBack = 13;  // Enough to hide the last bits of a sum.
constexpr int kDigitsToRead = 8;

CsvCell millimetres(std::optional<double> length_m, int digits = kDigitsToReadBack) {
  return length_m ? CsvCell::rounded(*length_m * 1000, digits) : CsvCell();
}

template <typename T>
std::optional<T> entry(const std::vector<T>& values, std::size_t index) {
  return index < values.size() ? std::optional<T>(values[index]) : std::nullopt;
}

NamedCells point_cells(const TrackPoint& point, double start_xi_m, const Channel& xi,
                       std::size_t index) {
  std::optional<double> measured_m = entry(xi.measured, index).value_or(std::nullopt);
  const std::optional<double> model_m = entry(xi.model, index).value_or(std::nullopt);
  std::optional<double> origin_m;
  if (point.displacement_m) {
    if (!measured_m) measured_m = start_xi_m + *point.displacement_m;
    origin_m = *measured_m - *point.displacement_m;
  }
  const CsvCell residual =
      measured_m && model_m ? millimetres(*measured_m - *model_m, kDigitsToRead) : CsvCell();
  return {{"xi_mm", millimetres(measured_m)},
          {"model_xi_mm", millimetres(model_m, kDigitsToRead)},
          {"residual_mm", residual},
          {"sigma_mm", millimetres(point.sigma_m)},
          {"set_aside", entry(xi.set_aside, index).value_or(false)},
          {"xi_origin_mm", millimetres(origin_m)},
          {"source_time_s", point.time_s},
          {"readout_share", point.readout_share}};
}

NamedCells ball_cells(const std::optional<Circle>& ball) {
  return {{"x_px", ball ? ball->centre.x : CsvCell()},
          {"y_px", ball ? ball->centre.y : CsvCell()},
          {"radius_px", ball ? ball->radius_px : CsvCell()}};
}

NamedCells contact_cells(const std::string& name, const std::optional<ContactTime>& contact) {
  if (!contact) return {};
  return {{name + "_frame", contact->frame},
          {name + "_source_time_s", contact->time_s},
          {name + "_u_s", contact->u_s},
          {name + "_readout_share", contact->readout_share}};
}

void append(NamedCells& cells, const NamedCells& more) {
  cells.insert(cells.end(), more.begin(), more.end());
}

// These stand in every row, so that rows can be deleted and tables joined.
NamedCells launch_cells(const LaunchTrack& track) {
  NamedCells cells = {{"source", track.source},
                      {"launch", track.name},
                      {"frame_rate_hz", track.frame_rate_hz},
                      {"rate_source", rate_source_name(track.rate_source)},
                      {"scale_u", track.scale_u},
                      {"resolution_mm", millimetres(track.resolution_m)},
                      {"starts_after_release", track.starts_after_release}};
  append(cells, contact_cells("release", track.release));
  append(cells, contact_cells("detach", track.detachment));
  return cells;
}

}  // namespace

std::string launch_csv(const LaunchTrack& track, const Rig& rig, const LaunchResult& result) {
  const auto found = std::ranges::find(result.channels, "xi", &Channel::name);
  const Channel xi = found == result.channels.end() ? Channel{} : *found;
  const double start_xi_m = rig.body.upper_radius_m.value +
                            rig.body.length_m.value * std::sin(rig.launch.angle_rad.value);
  const bool is_video = std::ranges::any_of(
      track.points, [](const TrackPoint& point) { return point.ball.has_value(); });
  const NamedCells of_launch = launch_cells(track);

  const auto row = [&](const TrackPoint& point, std::size_t index) {
    std::optional<double> time_s = entry(result.time_s, index);
    if (!time_s && track.release) time_s = point.time_s - track.release->time_s;
    NamedCells cells = {{"frame", point.frame},
                        {"time_s", CsvCell::rounded(time_s, kDigitsToRead)}};
    append(cells, point_cells(point, start_xi_m, xi, index));
    if (is_video) append(cells, ball_cells(point.ball));
    append(cells, of_launch);
    cells.emplace_back("findings", index == 0 ? findings_text(track.findings) : "");
    return cells;
  };

  std::vector<std::string> headings;
  for (const auto& [heading, cell] : row({}, 0)) headings.push_back(heading);
  CsvWriter csv(headings);
  for (std::size_t index = 0; index < track.points.size(); ++index) {
    std::vector<CsvCell> cells;
    for (const auto& [heading, cell] : row(track.points[index], index)) cells.push_back(cell);
    csv.add_row(cells);
  }
  return csv.text();
}

}  // namespace slipfit
