#include "base/suggestion.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"

namespace slipfit {
namespace {

// Insertions, deletions, changes and swaps of neighbours (optimal string alignment).
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1), above(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> closest_name(std::string_view typed,
                                        const std::vector<std::string>& candidates) {
  constexpr std::size_t kLettersPerSlip = 3;
  constexpr std::size_t kShortestPart = 3;
  const std::string wanted = lower_case(typed);
  std::optional<std::string> best;
  std::size_t least = std::string::npos;
  for (const std::string& candidate : candidates) {
    const std::string name = lower_case(candidate);
    const std::size_t distance = edit_distance(wanted, name);
    const bool is_slip = distance <= std::max<std::size_t>(1, name.size() / kLettersPerSlip) &&
                         distance < std::max(name.size(), wanted.size());
    const bool is_part = std::min(name.size(), wanted.size()) >= kShortestPart &&
                         (contains(name, wanted) || contains(wanted, name));
    if ((is_slip || is_part) && distance < least) {
      least = distance;
      best = candidate;
    }
  }
  return best;
}

std::string suggest_name(std::string_view typed, const std::vector<std::string>& candidates) {
  if (const auto closest = closest_name(typed, candidates)) {
    return "Write " + *closest + ", if that is what you meant";
  }
  return "Use one of " + joined(candidates, ", ");
}

}  // namespace slipfit
