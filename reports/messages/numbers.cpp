#include "reports/messages/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <numbers>
#include <utility>

#include "base/text.h"

namespace slipfit {
namespace {

constexpr std::string_view kMinus = "−";
constexpr std::string_view kNoNumber = "–";
// Beyond these a number is a string of zeros, and an exponent reads better.
constexpr int kMaxDecimals = 12;
constexpr double kLargestPlain = 1e9;

// The decimals that leave `digits` significant ones, after any carry: 0.0996 becomes 0.10.
int decimals_for(double value, int digits) {
  if (value == 0.0 || !std::isfinite(value)) return 0;
  const std::string scientific = fmt::format("{:.{}e}", value, digits - 1);
  return digits - 1 - std::stoi(scientific.substr(scientific.find('e') + 1));
}

}  // namespace

std::string with_decimals(double value, int decimals) {
  if (!std::isfinite(value)) return std::string(kNoNumber);
  double size = std::abs(value);
  if (decimals < 0) size = std::round(size * std::pow(10.0, decimals)) * std::pow(10.0, -decimals);
  const std::string digits = size > kLargestPlain || decimals > kMaxDecimals
                                 ? fmt::format("{:.12g}", size)
                                 : fmt::format("{:.{}f}", size, std::max(decimals, 0));
  const bool negative = value < 0.0 && digits.find_first_not_of("0.") != std::string::npos;
  return negative ? std::string(kMinus) + digits : digits;
}

std::string significant(double value, int digits) {
  const int decimals = decimals_for(value, digits);
  if (std::isfinite(value) && (decimals > kMaxDecimals || std::abs(value) > kLargestPlain)) {
    return fmt::format("{}{:.{}e}", value < 0.0 ? kMinus : "", std::abs(value), digits - 1);
  }
  return with_decimals(value, decimals);
}

std::string compact(double value, int digits) {
  std::string text = significant(value, digits);
  if (text.find('.') == std::string::npos || text.find('e') != std::string::npos) return text;
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::string rounded_by(double value, double u) {
  return u > 0.0 && std::isfinite(u) ? with_decimals(value, decimals_for(u, 2)) : compact(value);
}

std::string plus_minus(double value, double u) {
  return rounded_by(value, u) + " ± " + (std::isinf(u) ? "∞" : significant(u, 2));
}

std::string percent(double share) {
  const double points = 100.0 * share;
  if (points > 0.0 && points < 0.05) return "< 0.1 %";
  return with_decimals(points, points == 0.0 || std::abs(points) >= 9.95 ? 0 : 1) + " %";
}

std::string ShownUnit::after(const std::string& number) const {
  return number + (name.empty() || name == "°" ? "" : " ") + name;
}

std::string ShownUnit::label(const std::string& quantity) const {
  return name.empty() ? quantity : quantity + " (" + name + ")";
}

ShownUnit si_unit(std::string_view unit) {
  std::string name;
  for (const char letter : unit) {
    if (letter != '^') name += letter == '2' ? "²" : letter == '3' ? "³" : std::string(1, letter);
  }
  return {name};
}

ShownUnit lab_unit(std::string_view unit) {
  if (unit == "m") return {"mm", 1e3};
  if (unit == "kg") return {"g", 1e3};
  if (unit == "rad") return {"°", 180.0 / std::numbers::pi};
  if (unit == "Hz") return {"frames/s"};
  return si_unit(unit);
}

ShownUnit fine_unit(std::string_view unit) {
  if (unit == "s") return {"ms", 1e3};
  if (unit == "rad") return {"mrad", 1e3};
  return lab_unit(unit);
}

std::string with_hard_spaces(std::string_view prose) {
  static constexpr std::array<std::string_view, 11> kUnits{
      "%", "mm", "m", "ms", "s", "m/s", "mrad", "rad/s", "frames/s", "px", "kg"};
  std::string text;
  std::string_view before;
  for (const std::string_view word : split(prose, ' ')) {
    const bool is_unit =
        !before.empty() && before.back() >= '0' && before.back() <= '9' &&
        std::ranges::count(kUnits, word.substr(0, word.find_first_of(".,;:)"))) > 0;
    const bool binds = is_unit || word == "±" || before == "±" || word == "=" || before == "=";
    if (word.data() != prose.data()) text += binds ? kHardSpace : " ";
    text += word;
    before = word;
  }
  return text;
}

std::string symbol_text(std::string_view symbol) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kLetters{
      {{"l", "ℓ"},  // A plain l would be read as I.
       {"mu", "μ"},
       {"xi", "ξ"},
       {"phi", "φ"},
       {"beta", "β"},
       {"theta", "θ"},
       {"sigma", "σ"},
       {"omega", "ω"},
       {"Omega", "Ω"}}};
  static constexpr std::array<std::string_view, 3> kSubscripts{"₀", "₁", "₂"};
  const std::size_t stem_length = std::min(symbol.find_first_of("012_"), symbol.size());
  std::string text(symbol.substr(0, stem_length));
  for (const auto& [name, letter] : kLetters) {
    if (text == name) text = letter;
  }
  std::string_view rest = symbol.substr(stem_length);
  if (!rest.empty() && rest.front() != '_') {
    text += kSubscripts[static_cast<std::size_t>(rest.front() - '0')];
    rest.remove_prefix(1);
  }
  if (rest == "_0") return text + "(0)";
  if (rest == "_s") return text + "ₛ";
  if (rest.size() > 2 && rest.front() == '_') return text + replaced(rest, "_", " ");
  return text + std::string(rest);
}

std::string plural_of(std::string_view noun) {
  return std::string(noun) + (noun.ends_with("ch") ? "es" : "s");
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}", count, count == 1 ? std::string(noun) : plural_of(noun));
}

std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    text += (i == 0 ? "" : i + 1 == items.size() ? " and " : ", ") + items[i];
  }
  return text;
}

std::string numbered(std::string_view noun, std::vector<int> numbers) {
  constexpr std::size_t kMaxRuns = 6;
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  std::vector<std::string> runs;
  std::size_t first = 0;
  while (first < numbers.size() && runs.size() < kMaxRuns) {
    std::size_t last = first;
    while (last + 1 < numbers.size() && numbers[last + 1] - 1 == numbers[last]) ++last;
    if (last == first + 1) last = first;  // A pair reads better as "1 and 2".
    runs.push_back(last == first ? std::to_string(numbers[first])
                                 : fmt::format("{}–{}", numbers[first], numbers[last]));
    first = last + 1;
  }
  if (first < numbers.size()) runs.push_back(fmt::format("{} more", numbers.size() - first));
  return (numbers.size() == 1 ? std::string(noun) : plural_of(noun)) + " " + listed(runs);
}

std::string as_clause(std::string_view title) {
  return lower_case(title.substr(0, 1)) +
         std::string(title.substr(std::min<std::size_t>(1, title.size())));
}

std::string capitalised(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

}  // namespace slipfit
