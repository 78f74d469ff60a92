#include "acquisition/tables/launch_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "base/enum_names.h"
#include "base/text.h"

namespace slipfit {
namespace {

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

ChannelHeadings::ChannelHeadings(const std::string& name, const std::string& unit, bool is_alone) {
  const bool is_in_mm = is_alone && unit == "m";
  const std::string in_unit = is_in_mm ? "_mm" : " (" + unit + ")";
  const std::string of_channel = is_in_mm ? "" : "_" + name;
  per_unit = is_in_mm ? 1000.0 : 1.0;
  time = is_in_mm ? "time_s" : "t (s)";
  value = name + in_unit;
  model = "model_" + value;
  residual = "residual" + of_channel + in_unit;
  sigma = "sigma" + of_channel + in_unit;
  set_aside = "set_aside" + of_channel;
  origin = name + "_origin" + in_unit;
  resolution = "resolution" + of_channel + in_unit;
  unit_is_assumed = "unit_is_assumed" + of_channel;
}

std::string body_heading(std::string_view quantity, std::size_t body) {
  return fmt::format("{}{}_px", quantity, body == 0 ? "" : std::to_string(body + 1));
}

std::string_view rate_source_name(RateSource source) { return enum_name(source); }

std::optional<RateSource> rate_source_named(std::string_view name) {
  return enum_named<RateSource>(name);
}

std::string findings_text(const std::vector<Finding>& findings) {
  std::vector<std::string> texts;
  for (const Finding& finding : findings) {
    std::string text(enum_name(finding.kind));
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
    const auto kind = enum_named<FindingKind>(parts.front());
    if (!kind) return std::nullopt;
    findings.push_back({.kind = *kind});
    for (const std::string_view part : std::span(parts).subspan(1)) {
      if (!read_part(part, findings.back())) return std::nullopt;
    }
  }
  return findings;
}

}  // namespace slipfit
