#include "reports/messages/terminal.h"

#include <algorithm>

#include "base/text.h"
#include "reports/messages/numbers.h"
#include "reports/messages/safe_text.h"

namespace slipfit {

std::string spelled_out(std::string_view text) {
  return replaced(replaced(replaced(text, "μ", "mu"), "ℓ", "l"), "−", "-");
}

std::string paragraph(std::string_view lead, std::string_view prose) {
  return replaced(wrapped(lead, with_hard_spaces(spelled_out(prose))), kHardSpace, " ");
}

std::string aligned(std::string_view indent, const TerminalRows& rows) {
  std::vector<std::size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], display_width(printable(row[i])));
    }
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    std::string line(indent);
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i]);
      line.append(cell).append(widths[i] - display_width(cell) + 1, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

}  // namespace slipfit
