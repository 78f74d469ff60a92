#include "reports/messages/findings.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "acquisition/config/rig.h"
#include "base/text.h"
#include "reports/messages/numbers.h"
#include "reports/messages/results.h"

namespace slipfit {
namespace {

// Follows what was seen, wherever the data do not single out one cause.
constexpr std::string_view kRivals =
    "[{rival_push?} A push at the release would explain it about as well.]"
    "[{rival_rate?} Another frame rate would explain it about as well.]"
    "[{rival_law?} Another friction law would explain it about as well.]"
    "[{rival_input?} Another angle, scale or release time would explain it about as well.]";

std::optional<double> figure_of(const Finding& finding, std::string_view name) {
  const auto found = finding.figures.find(std::string(name));
  if (found == finding.figures.end() || !std::isfinite(found->second)) return std::nullopt;
  return found->second;
}

// "0.47 mm", in the unit of a subject such as "x (m)".
std::string in_channel_text(double value, std::string_view subject) {
  const std::size_t open = subject.find(" (");
  if (open == std::string_view::npos) return significant(value, 2);
  const ShownUnit unit = fine_unit(subject.substr(open + 2, subject.size() - open - 3));
  return unit.after(significant(value * unit.factor, 2));
}

std::string figure_text(double value, char sign, std::string_view form, const Finding& finding) {
  if (sign == '~') {
    const std::optional<double> u = figure_of(finding, form);
    return u ? rounded_by(value, *u) : significant(value, 3);
  }
  if (sign == '#') return counted(static_cast<std::size_t>(std::lround(std::abs(value))), form);
  if (form == "+") return (value > 0.0 ? "+" : "") + significant(value, 2);
  if (form == "unit") return in_channel_text(value, finding.subject);
  if (form == "%") return significant(100.0 * value, 2) + " %";
  if (form == "milli") return compact(1e3 * value, 3);
  if (form == "degrees") return compact(value / kRadiansPerDegree, 3) + "°";
  return form == "0" ? with_decimals(value, 0) : significant(value, form.front() - '0');
}

// What stands for a pair of braces; nothing if it is absent. The forms are in finding_phrases.h.
std::optional<std::string> field_text(std::string_view field, const Finding& finding,
                                      std::string_view result) {
  const auto only_if = [](bool holds, const std::string& text = {}) {
    return holds ? std::optional(text) : std::nullopt;
  };
  if (field == "result") return std::string(result);
  if (field == "subject") return only_if(!finding.subject.empty(), finding.subject);

  if (field == "channel") {
    return only_if(!finding.subject.empty(), symbol_text(split(finding.subject, ' ').front()));
  }
  if (field == "frames") return only_if(!finding.frames.empty(), numbered("frame", finding.frames));
  if (field.starts_with('=')) return only_if(finding.subject.starts_with(field.substr(1)));
  const std::size_t sign = field.find_first_of(":~#<>?");
  const std::optional<double> value = figure_of(finding, field.substr(0, sign));
  if (!value) return std::nullopt;
  if (sign == std::string_view::npos) return compact(*value);
  if (field.ends_with('?')) return only_if(true);
  if (field.ends_with("<0")) return only_if(*value < 0.0);
  if (field.ends_with(">0")) return only_if(*value > 0.0);
  return figure_text(*value, field[sign], field.substr(sign + 1), finding);
}

std::string filled(std::string_view phrase, const Finding& finding, std::string_view result) {
  std::string text;
  std::size_t bracket_start = 0;
  bool bracket_is_whole = true;
  for (std::size_t i = 0; i < phrase.size(); ++i) {
    if (phrase[i] == '[') {
      bracket_start = text.size();
      bracket_is_whole = true;
    } else if (phrase[i] == ']') {
      if (!bracket_is_whole) text.resize(bracket_start);
    } else if (phrase[i] == '{') {
      const std::size_t end = phrase.find('}', i);
      const auto field = field_text(phrase.substr(i + 1, end - i - 1), finding, result);
      bracket_is_whole = bracket_is_whole && field;
      text += field.value_or("");
      i = end;
    } else {
      text += phrase[i];
    }
  }
  return text;
}

bool suggests_rate(const WordedFinding& item) {
  return figure_of(*item.finding, "suggested_rate_hz").has_value();
}

std::string where_of(const FindingGroup& group, const Analysis& analysis) {
  if (analysis.launches.size() < 2) return {};
  std::vector<int> launches;
  std::set<std::string> files;
  for (const WordedFinding& member : group.members) {
    if (member.finding->launch) {
      launches.push_back(static_cast<int>(*member.finding->launch) + 1);
    } else if (!member.finding->source.empty()) {
      files.insert(member.finding->source);
    }
  }
  if (!launches.empty()) return numbered(analysis.vocabulary.launch, launches);
  if (files.size() > 1) return counted(files.size(), "file");
  return files.empty() ? "" : *files.begin();
}

}  // namespace

std::string WordedFinding::text() const {
  return effect.empty() ? seen : seen + " " + effect + " " + advice;
}

WordedFinding worded(const Finding& finding, std::string_view result) {
  const FindingPhrases& phrases = phrases_of(finding.kind);
  const auto sentence = [&](std::string_view phrase) {
    return capitalised(filled(phrase, finding, result));
  };
  return {&finding,
          &phrases,
          phrases.severity,
          sentence(phrases.seen) + filled(kRivals, finding, result),
          sentence(phrases.effect),
          sentence(phrases.advice)};
}

std::vector<FindingGroup> finding_groups(const Analysis& analysis) {
  std::set<std::optional<std::size_t>> left_out;
  for (const Finding& finding : analysis.findings) {
    if (finding.kind == FindingKind::excluded && finding.launch) left_out.insert(finding.launch);
  }
  std::map<std::pair<bool, FindingKind>, FindingGroup> by_kind;
  for (const Finding& finding : analysis.findings) {
    WordedFinding member = worded(finding, symbol_text(analysis.parameters.at(0).symbol));

    const bool moot = finding.kind != FindingKind::excluded && left_out.contains(finding.launch);
    if (moot) member.severity = Severity::note;
    by_kind[{moot, finding.kind}].members.push_back(std::move(member));
  }
  std::vector<FindingGroup> groups;
  for (auto& [key, group] : by_kind) {
    std::ranges::stable_sort(group.members, {}, [](const WordedFinding& member) {
      return std::tuple(!suggests_rate(member), member.finding->launch);
    });
    group.where = where_of(group, analysis) + (key.first ? ", left out" : "");
    groups.push_back(std::move(group));
  }
  std::ranges::stable_sort(groups, {}, [](const FindingGroup& group) {
    const bool moot = group.severity() != group.phrases().severity;
    return std::tuple(group.severity(), moot, !suggests_rate(group.members.front()));
  });
  return groups;
}

std::string place_lead(const Analysis& analysis, const Finding& finding) {
  if (analysis.launches.size() < 2) return {};
  if (finding.launch) return launch_title(analysis, *finding.launch) + ": ";
  return finding.source.empty() ? "" : finding.source + ": ";
}

std::string example_lead(const Analysis& analysis, const FindingGroup& group) {
  const WordedFinding& first = group.members.front();
  const bool all_alike = std::ranges::all_of(
      group.members, [&](const WordedFinding& member) { return member.text() == first.text(); });
  return all_alike ? "" : place_lead(analysis, *first.finding);
}

std::vector<std::string> finding_codes_by_launch(const Analysis& analysis) {
  std::vector<std::string> codes(analysis.launches.size());
  for (const Finding& finding : analysis.findings) {
    if (!finding.launch || *finding.launch >= codes.size()) continue;
    std::string& list = codes[*finding.launch];
    const std::string code(phrases_of(finding.kind).code);
    if ((" " + list + " ").find(" " + code + " ") != std::string::npos) continue;
    list += (list.empty() ? "" : " ") + code;
  }
  return codes;
}

std::string_view severity_name(Severity severity) {
  return severity == Severity::problem   ? "problem"
         : severity == Severity::warning ? "warning"
                                         : "note";
}

}  // namespace slipfit
