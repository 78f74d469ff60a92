// What to say of each kind of finding, before its figures are filled in.
#pragma once

#include <string_view>

#include "acquisition/finding.h"

namespace slipfit {

enum class Severity {
  problem,  // The result is not to be trusted as it stands.
  warning,  // Something went wrong and was allowed for, or limits the result.
  note,     // An assumption or a choice that the reader should know.
};

// In the three sentences, {name} stands for a figure, {name:2} for it to two significant digits,
// {name:%} for it in per cent, {name:ms} for seconds as milliseconds, {name~u} for it rounded by
// the figure u, and {name#noun} for a count with its noun. {frames}, {subject}, {others} (every
// figure) and {result} (the headline symbol) stand for themselves. A part in [brackets] is left out
// if something in it is absent.
struct FindingPhrases {
  FindingKind kind;
  std::string_view name;  // The kind, as results.json has it.
  std::string_view code;
  Severity severity;
  std::string_view title;
  std::string_view seen;
  std::string_view effect;  // On the result.
  std::string_view advice;  // What to check in the lab.
};

[[nodiscard]] const FindingPhrases& phrases_of(FindingKind kind);

}  // namespace slipfit
