// Small operations on UTF-8 text.
#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace slipfit {

[[nodiscard]] inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Empty unless the whole of `text` is a finite number as C writes it, in any locale.
template <typename T = double>
[[nodiscard]] std::optional<T> number_in(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_whole_text = error == std::errc() && end == text.data() + text.size();
  return is_whole_text && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

// Without white space at either end, be it non-breaking or of zero width.
[[nodiscard]] std::string_view trimmed(std::string_view text);

// In any script. Bytes that are no UTF-8 stay as they are.
[[nodiscard]] std::string lower_case(std::string_view text);

[[nodiscard]] std::string replaced(std::string_view text, std::string_view from,
                                   std::string_view to);
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
[[nodiscard]] std::string joined(const std::vector<std::string>& parts, std::string_view between);

// Whether a spreadsheet would run the text, once any apostrophes in front of it are gone.
[[nodiscard]] bool looks_like_formula(std::string_view text);

// A user's text for a message: in quotes, on one line, and cut short if it is long.
[[nodiscard]] std::string in_quotes(std::string_view text);

}  // namespace slipfit
