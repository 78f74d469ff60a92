#pragma once

#include <string>
#include <vector>

#include "reports/messages/findings.h"
#include "reports/messages/safe_text.h"

namespace slipfit {

// Only what was seen: with no fit, there is no effect on a result to speak of.
[[nodiscard]] inline std::string finding_lines(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings) text += wrapped("Note: ", worded(finding).seen);
  return text;
}

}  // namespace slipfit
