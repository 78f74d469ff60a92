// What to say of each kind of finding, before its figures are filled in.
#pragma once

#include <string_view>

#include "base/finding.h"

namespace slipfit {

enum class Severity {
  problem,  // The result is not to be trusted as it stands.
  warning,  // Something went wrong and was allowed for, or limits the result.
  note,     // An assumption or a choice that the reader should know.
};

// In the three sentences, `backticks` mark what the user types, and a part in [brackets] is left
// out if anything in it is absent or false.
//   {name}                    the figure of that name
//   {name:2}, {name:0}        to two significant digits; as a whole number
//   {name:%}, {name:milli}, {name:degrees}
//   {name:unit}, {channel}    for a subject such as "x (m)": with that unit; "x"
//   {name:+}                  to two significant digits, with its sign
//   {name~u}                  rounded by the figure u, or without that to three digits
//   {name#frame}              its size, as in "3 frames"
//   {frames}, {subject}       those of the finding
//   {result}                  what it has an effect on, as a rule "μ"
//   {name?}, {name>0}, {name<0}  conditions, which add no text: it is there, or has that sign
//   {=start}                  the condition that the subject starts so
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
