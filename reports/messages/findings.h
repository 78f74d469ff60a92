// Findings in plain words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "calibration/analysis.h"
#include "reports/messages/finding_text.h"

namespace slipfit {

struct WordedFinding {
  const Finding* finding = nullptr;
  const FindingPhrases* phrases = nullptr;
  Severity severity = Severity::note;  // What a launch that was left out shows is only a note.
  std::string seen;
  std::string effect;
  std::string advice;

  [[nodiscard]] std::string text() const;  // The three together.
};

// `result` is what the finding has an effect on.
[[nodiscard]] WordedFinding worded(const Finding& finding, std::string_view result = "μ");

// The findings of one kind, which are shown as one.
struct FindingGroup {
  std::vector<WordedFinding> members;  // The first speaks for all.
  std::string where;                   // "launches 1–5", a file's name, or empty for the whole.

  [[nodiscard]] const FindingPhrases& phrases() const { return *members.front().phrases; }
  [[nodiscard]] Severity severity() const { return members.front().severity; }
};

// Gravest first. What suggests a frame rate comes before what does not, and what holds for the
// whole run before any launch's. The groups point into `analysis`.
[[nodiscard]] std::vector<FindingGroup> finding_groups(const Analysis& analysis);

// "Launch 3: " or "a.mp4: "; empty for a finding of the whole run.
[[nodiscard]] std::string place_lead(const Analysis& analysis, const Finding& finding);
// That of the group's first member, if it is only an example of what was seen.
[[nodiscard]] std::string example_lead(const Analysis& analysis, const FindingGroup& group);

// For each launch the codes of its findings, as in "outlier pushed".
[[nodiscard]] std::vector<std::string> finding_codes_by_launch(const Analysis& analysis);

[[nodiscard]] std::string_view severity_name(Severity severity);

}  // namespace slipfit
