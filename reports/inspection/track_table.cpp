#include "reports/inspection/track_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "reports/inspection/finding_lines.h"
#include "reports/messages/results.h"
#include "reports/messages/safe_text.h"
#include "reports/tables/csv.h"

namespace slipfit {
namespace {

constexpr int kPlaceDigits = 7;  // A thousandth of a pixel, in a picture 4096 wide.
constexpr int kSigmaDigits = 2;
constexpr int kTimeDigits = 10;

std::string rate_sentence(const VideoInfo& video, std::optional<double> user_rate_hz) {
  if (const auto rate_hz = user_rate_hz ? user_rate_hz : video.capture_rate_hz) {
    return fmt::format("Times are for {:.6g} frames/s, {}.", *rate_hz,
                       rate_source_text(user_rate_hz ? RateSource::user : video.rate_source));
  }
  if (video.playback_rate_hz <= 0.0) return "There are no times: give the capture rate with --fps.";
  return fmt::format(
      "Times are for the playback rate, {:.6g} frames/s. If this is slow motion, give the capture "
      "rate with --fps.",
      video.playback_rate_hz);
}

}  // namespace

std::string track_csv(const BodyTracks& tracks, const VideoInfo& video,
                      std::optional<double> user_rate_hz) {
  const double rate_hz =
      user_rate_hz.value_or(video.capture_rate_hz.value_or(video.playback_rate_hz));
  const bool has_one_rate = user_rate_hz || video.has_single_rate;
  std::vector<std::string> headings = {"frame", "time_s"};
  for (std::size_t ball = 0; ball < tracks.points.size(); ++ball) {
    const std::string number = ball == 0 ? "" : std::to_string(ball + 1);
    for (const char* name : {"x", "y", "sigma"}) headings.push_back(name + number + "_px");
  }
  CsvWriter table(headings);
  for (int frame = tracks.range.first; frame <= tracks.range.last; ++frame) {
    const FrameEntry& entry = video.frames[frame];
    const double time_s = has_one_rate ? static_cast<double>(entry.tick) / rate_hz : entry.shown_s;
    std::vector<CsvCell> row = {frame,
                                rate_hz > 0.0 ? CsvCell::rounded(time_s, kTimeDigits) : CsvCell()};
    for (const auto& points : tracks.points) {
      if (const auto& point = points[frame - tracks.range.first]) {
        row.push_back(CsvCell::rounded(point->body.centre.x, kPlaceDigits));
        row.push_back(CsvCell::rounded(point->body.centre.y, kPlaceDigits));
        row.push_back(CsvCell::rounded(point->sigma_px, kSigmaDigits));
      } else {
        row.resize(row.size() + 3);
      }
    }
    table.add_row(row);
  }
  return table.text();
}

std::string track_summary(const BodyTracks& tracks, const VideoInfo& video,
                          std::optional<double> user_rate_hz) {
  std::string text;
  for (std::size_t ball = 0; ball < tracks.points.size(); ++ball) {
    const auto& points = tracks.points[ball];
    const auto seen = std::ranges::count_if(points, [](const auto& p) { return p.has_value(); });
    text += fmt::format("Ball {}: seen in {} of the {} frames from {} to {}.\n", ball + 1, seen,
                        points.size(), tracks.range.first, tracks.range.last);
  }
  return text + wrapped("", rate_sentence(video, user_rate_hz)) + finding_lines(tracks.findings);
}

}  // namespace slipfit
