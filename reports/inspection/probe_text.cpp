#include "reports/inspection/probe_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "acquisition/tables/launch_columns.h"
#include "base/text.h"
#include "reports/inspection/finding_lines.h"
#include "reports/json/json.h"
#include "reports/messages/results.h"
#include "reports/messages/safe_text.h"

namespace slipfit {
namespace {

std::string line(std::string_view label, const std::string& text) {
  return text.empty() ? "" : wrapped(fmt::format("  {:<14}", label), text);
}

std::string with_unit(const std::string& text, const std::string& unit) {
  return unit.empty() ? text : text + " " + unit;
}

std::string storage_text(const VideoFormat& format) {
  std::vector<std::string> parts = {format.container, format.codec, format.pixel_format,
                                    format.full_range ? "full range" : "limited range"};
  if (!format.hdr.empty()) parts.push_back("HDR (" + format.hdr + ")");
  if (format.interlaced) parts.emplace_back("interlaced");
  return joined(parts, ", ");
}

std::string picture_text(const VideoInfo& video) {
  const VideoFormat& format = video.format;
  std::vector<std::string> changes;
  if (format.pixel_aspect != 1.0) changes.emplace_back("stretched to square pixels");
  if (format.rotation_deg != 0) {
    changes.push_back(fmt::format("turned {}° clockwise", format.rotation_deg));
  }
  if (format.mirrored) changes.emplace_back("mirrored");
  const std::string size = fmt::format("{} x {}", video.width, video.height);
  if (changes.empty()) return size;
  return fmt::format("{} (stored as {} x {}, {})", size, format.stored_width, format.stored_height,
                     joined(changes, ", "));
}

std::string capture_rate_text(const VideoInfo& video) {
  const std::string origin = video.rate_origin.empty() ? "" : " (" + video.rate_origin + ")";
  if (video.capture_rate_hz) {
    return fmt::format("{:.6g} frames/s, {}{}", *video.capture_rate_hz,
                       rate_source_text(video.rate_source), origin);
  }
  return video.has_single_rate ? "not in the file: give it with --fps"
                               : "it varies" + origin + ": fetch the unedited original";
}

Json finding_json(const Finding& finding) {
  const WordedFinding words = worded(finding);
  return {{"code", words.type->code}, {"text", words.seen}, {"frames", finding.frames}};
}

}  // namespace

std::string probe_text(const std::string& name, const VideoInfo& video) {
  std::string frames = std::to_string(video.frames.size());
  if (video.hidden_frames > 0) {
    frames += fmt::format(" (an edit list hides {} more)", video.hidden_frames);
  }
  std::string text = printable(name) + ": a video\n" +
                     line("Stored as", storage_text(video.format)) +
                     line("Picture", picture_text(video)) + line("Frames", frames) +
                     line("Capture rate", capture_rate_text(video));
  if (video.playback_rate_hz > 0.0) {
    text += line("Playback rate", fmt::format("{:.6g} frames/s", video.playback_rate_hz));
  }
  if (video.exposure_s) text += line("Exposure", fmt::format("{:.4g} ms", *video.exposure_s * 1e3));
  return text + finding_lines(video.findings);
}

std::string probe_json(const std::string& name, const VideoInfo& video) {
  const VideoFormat& format = video.format;
  return json_text({
      {"kind", "video"},
      {"source", name},
      {"frames", video.frames.size()},
      {"width", video.width},
      {"height", video.height},
      {"capture_rate_hz", number_or_null(video.capture_rate_hz)},
      {"rate_source", video.capture_rate_hz ? Json(rate_source_name(video.rate_source)) : Json()},
      {"rate_origin", text_or_null(video.rate_origin)},
      {"has_single_rate", video.has_single_rate},
      {"playback_rate_hz", video.playback_rate_hz > 0.0 ? Json(video.playback_rate_hz) : Json()},
      {"exposure_s", number_or_null(video.exposure_s)},
      {"key_frames", std::ranges::count_if(video.frames, &FrameEntry::key)},
      {"hidden_frames", video.hidden_frames},
      {"container", format.container},
      {"codec", format.codec},
      {"pixel_format", format.pixel_format},
      {"stored_width", format.stored_width},
      {"stored_height", format.stored_height},
      {"rotation_deg", format.rotation_deg},
      {"mirrored", format.mirrored},
      {"pixel_aspect", format.pixel_aspect},
      {"bit_depth", format.bit_depth},
      {"full_range", format.full_range},
      {"hdr", text_or_null(format.hdr)},
      {"interlaced", format.interlaced},
      {"findings", array_of(video.findings, finding_json)},
  });
}

std::string probe_text(const std::string& name, const TableProbe& table) {
  const auto mark = [](const std::string& text) {
    return text.size() == 1 ? in_quotes(text) : text;
  };
  std::string text = printable(name) + ": a table\n" + line("Format", table.format) +
                     line("Encoding", table.encoding) + line("Separator", mark(table.separator)) +
                     line("Decimal mark", mark(table.decimal_mark));
  for (const TableProbe::Column& column : table.columns) {
    text += line(&column == &table.columns.front() ? "Columns" : "",
                 fmt::format("{}: {}{}", in_quotes(column.name), column.role,
                             column.unit.empty() ? "" : ", in " + column.unit));
  }
  for (const TableProbe::Track& track : table.tracks) {
    const std::string range = fmt::format("{:.6g} to {:.6g}", track.x_min, track.x_max);
    text += line(&track == &table.tracks.front() ? "Tracks" : "",
                 fmt::format("{}: {} rows, x from {}", in_quotes(track.name), track.rows,
                             with_unit(range, track.length_unit)));
  }
  return text;
}

std::string probe_json(const std::string& name, const TableProbe& table) {
  const auto column_json = [](const TableProbe::Column& column) {
    return Json{{"name", column.name}, {"unit", text_or_null(column.unit)}, {"role", column.role}};
  };
  const auto track_json = [](const TableProbe::Track& track) {
    return Json{{"name", track.name},
                {"rows", track.rows},
                {"x_min", track.x_min},
                {"x_max", track.x_max},
                {"length_unit", text_or_null(track.length_unit)},
                {"time_unit", text_or_null(track.time_unit)}};
  };
  return json_text({
      {"kind", "table"},
      {"source", name},
      {"format", table.format},
      {"encoding", text_or_null(table.encoding)},
      {"separator", text_or_null(table.separator)},
      {"decimal_mark", text_or_null(table.decimal_mark)},
      {"columns", array_of(table.columns, column_json)},
      {"tracks", array_of(table.tracks, track_json)},
  });
}

}  // namespace slipfit
