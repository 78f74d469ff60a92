// Findings in plain words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "calibration/analysis.h"
#include "reports/messages/finding_text.h"

namespace slipfit {

struct WordedFinding : FindingText {
  const Finding* finding = nullptr;
  const FindingType* type = nullptr;
  Severity severity = Severity::note;  // What a launch that was left out shows is only a note.

  [[nodiscard]] std::string text() const;  // The three sentences together.
};

// A finding that lacks a figure, as one from an edited table may, says so instead of what was seen.
[[nodiscard]] WordedFinding worded(const Finding& finding, const Analysis& analysis = {});

// The findings of one kind, which are shown as one.
struct FindingGroup {
  std::vector<WordedFinding> members;  // The first speaks for all.
  std::string where;                   // "launches 1–5", a file's name, or empty for the whole.

  [[nodiscard]] const FindingType& type() const { return *members.front().type; }
  [[nodiscard]] const std::string& title() const { return members.front().title; }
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
