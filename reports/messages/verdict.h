// The verdict and its checks in plain words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "calibration/analysis.h"

namespace slipfit {

// Names as results.json has them.
[[nodiscard]] std::string_view verdict_name(Verdict verdict);
[[nodiscard]] std::string_view outcome_name(CheckOutcome outcome);

struct CheckPhrases {
  std::string_view name;  // As results.json has it.
  std::string_view title;
  std::string_view failure;   // A clause; empty if the check never fails the model.
  std::string_view compared;  // With {measured}, {model} and {u}.
  // Only too much is a fault, so model − measured is no error.
  bool one_sided = false;
  bool held_out = false;  // The fit did not use what this check compares.
};
[[nodiscard]] CheckPhrases phrases_of(CheckKind kind);

// Those of the whole, and of the launches that are in the result.
[[nodiscard]] std::vector<Check> pooled_checks(const Analysis& analysis);

// Why the verdict is what it is: which prediction was tested, and its detection limit.
[[nodiscard]] std::string verdict_sentence(const Analysis& analysis);

// What stands beside a result that the checks do not support; empty if they do.
[[nodiscard]] std::string_view verdict_caution(Verdict verdict);

}  // namespace slipfit
