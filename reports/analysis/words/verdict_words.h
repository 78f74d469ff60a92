// The verdict and its checks in plain words.
#pragma once

#include <string>
#include <string_view>

#include "acquisition/launch_track.h"
#include "calibration/core/analysis.h"

namespace slipfit {

// Names as results.json has them.
[[nodiscard]] std::string_view verdict_name(Verdict verdict);
[[nodiscard]] std::string_view outcome_name(CheckOutcome outcome);

// "from the file's timestamps".
[[nodiscard]] std::string_view rate_source_text(RateSource source);

struct CheckPhrases {
  std::string_view name;  // As results.json has it.
  std::string_view title;
  std::string_view failure;  // A clause.
  bool held_out = false;     // The fit did not use what this check compares.
};
[[nodiscard]] CheckPhrases phrases_of(CheckKind kind);

// One sentence: what was held out, or that nothing was, and how small an error would have been
// seen.
[[nodiscard]] std::string verdict_sentence(const Analysis& analysis);

// What stands beside a result that the checks do not support; empty if they do.
[[nodiscard]] std::string_view verdict_caution(Verdict verdict);

}  // namespace slipfit
