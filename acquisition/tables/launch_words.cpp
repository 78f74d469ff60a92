#include "acquisition/tables/launch_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "base/text.h"

namespace slipfit {
namespace {

template <typename T>
using Named = std::pair<T, std::string_view>;

constexpr Named<RateSource> kRateSources[] = {
    {RateSource::user, "user"},
    {RateSource::tag, "tag"},
    {RateSource::sidecar, "sidecar"},
    {RateSource::timestamps, "timestamps"},
    {RateSource::table_times, "table_times"},
    {RateSource::assumed, "assumed"},
};

// Every kind that a LaunchTrack can carry.
constexpr Named<FindingKind> kKinds[] = {
    {FindingKind::assumed_rig, "assumed_rig"},
    {FindingKind::assumed_rate, "assumed_rate"},
    {FindingKind::inferred_units, "inferred_units"},
    {FindingKind::chosen_track, "chosen_track"},
    {FindingKind::regridded_times, "regridded_times"},
    {FindingKind::filtered_input, "filtered_input"},
    {FindingKind::damaged_file, "damaged_file"},
    {FindingKind::timestamp_gap, "timestamp_gap"},
    {FindingKind::repeated_frames, "repeated_frames"},
    {FindingKind::interlaced_video, "interlaced_video"},
    {FindingKind::no_led, "no_led"},
    {FindingKind::one_led, "one_led"},
    {FindingKind::false_start, "false_start"},
    {FindingKind::launch_lost, "launch_lost"},
    {FindingKind::no_ruler_offset, "no_ruler_offset"},
    {FindingKind::scale_from_marks, "scale_from_marks"},
    {FindingKind::camera_moved, "camera_moved"},
    {FindingKind::ball_hidden, "ball_hidden"},
    {FindingKind::cues_disagree, "cues_disagree"},
    {FindingKind::travel_mismatch, "travel_mismatch"},
    {FindingKind::ruler_offset_mismatch, "ruler_offset_mismatch"},
};

template <typename T>
std::optional<std::string_view> name_of(std::span<const Named<T>> names, T value) {
  const auto found = std::ranges::find(names, value, &Named<T>::first);
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

template <typename T>
std::optional<T> value_of(std::span<const Named<T>> names, std::string_view name) {
  const auto found = std::ranges::find(names, name, &Named<T>::second);
  return found == names.end() ? std::nullopt : std::optional(found->first);
}

std::string encoded(std::string_view text) {
  return replaced(replaced(replaced(text, "%", "%25"), " ", "%20"), ";", "%3B");
}

std::string decoded(std::string_view text) {
  return replaced(replaced(replaced(text, "%3B", ";"), "%20", " "), "%25", "%");
}

template <typename T>
bool read_whole(std::string_view text, T& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size();
}

bool read_part(std::string_view part, Finding& finding) {
  const std::size_t equals = part.find('=');
  if (equals == std::string_view::npos) return false;
  const std::string name(part.substr(0, equals));
  const std::string_view value = part.substr(equals + 1);
  if (name == "subject") {
    finding.subject = decoded(value);
    return true;
  }
  if (name != "frames") return read_whole(value, finding.figures[name]);
  return std::ranges::all_of(split(value, '/'), [&](std::string_view frame) {
    return read_whole(frame, finding.frames.emplace_back());
  });
}

}  // namespace

std::string_view rate_source_name(RateSource source) {
  return name_of<RateSource>(kRateSources, source).value();
}

std::optional<RateSource> rate_source_named(std::string_view name) {
  return value_of<RateSource>(kRateSources, name);
}

std::string findings_text(const std::vector<Finding>& findings) {
  std::vector<std::string> texts;
  for (const Finding& finding : findings) {
    const auto kind = name_of<FindingKind>(kKinds, finding.kind);
    if (!kind) continue;  // Calibration will find it again.
    std::string text(*kind);
    for (const auto& [name, value] : finding.figures) text += fmt::format(" {}={}", name, value);
    std::vector<std::string> frames;
    for (const int frame : finding.frames) frames.push_back(std::to_string(frame));
    if (!frames.empty()) text += " frames=" + joined(frames, "/");
    if (!finding.subject.empty()) text += " subject=" + encoded(finding.subject);
    texts.push_back(std::move(text));
  }
  return joined(texts, "; ");
}

std::optional<std::vector<Finding>> findings_from_text(std::string_view text) {
  std::vector<Finding> findings;
  if (trimmed(text).empty()) return findings;
  for (const std::string_view one : split(text, ';')) {
    const std::vector<std::string_view> parts = split(trimmed(one), ' ');
    const auto kind = value_of<FindingKind>(kKinds, parts.front());
    if (!kind) return std::nullopt;
    findings.push_back({.kind = *kind});
    for (const std::string_view part : std::span(parts).subspan(1)) {
      if (!read_part(part, findings.back())) return std::nullopt;
    }
  }
  return findings;
}

}  // namespace slipfit
