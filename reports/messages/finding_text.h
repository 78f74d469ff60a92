// What to say of each kind of finding.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "base/finding.h"
#include "calibration/analysis.h"

namespace slipfit {

enum class Severity {
  problem,  // The result is not to be trusted as it stands.
  warning,  // Something went wrong and was allowed for, or limits the result.
  note,     // An assumption or a choice that the reader should know.
};

struct FindingType {
  FindingKind kind;
  std::string_view name;  // The kind, as results.json has it.
  std::string_view code;
  Severity severity;
};
[[nodiscard]] const FindingType& type_of(FindingKind kind);

// `backticks` mark what the user types.
struct FindingText {
  std::string title;
  std::string seen;
  std::string effect;  // On the result.
  std::string advice;  // What to check in the lab.
};

struct MissingFigure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// In the words of the analysis's vocabulary, and about its first parameter if it has one. Throws
// MissingFigure, with its name, if the finding lacks one that base/finding.h promises.
[[nodiscard]] FindingText finding_text(const Finding& finding, const Analysis& analysis);

}  // namespace slipfit
