#include "base/text.h"

#include <algorithm>
#include <array>

namespace slipfit {
namespace {

constexpr std::array<std::string_view, 10> kSpaces = {
    " ", "\t", "\r", "\n", "\u00a0", "\u2009", "\u202f", "\u200b", "\u3000", "\ufeff"};

bool is_visible_ascii(char c) { return c > ' ' && c <= '~'; }
bool continues_a_character(char c) { return (c & 0xc0) == 0x80; }

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && !(is_visible_ascii(text.front()) && is_visible_ascii(text.back()))) {
    const std::size_t size = text.size();
    for (const std::string_view space : kSpaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
    if (text.size() == size) break;
  }
  return text;
}

std::string lower_case(std::string_view text) {
  constexpr unsigned kToLower = 0x20;  // The same step in all three alphabets.
  std::string lower(text);
  for (std::size_t i = 0; i < lower.size(); ++i) {
    if (lower[i] >= 'A' && lower[i] <= 'Z') lower[i] = static_cast<char>(lower[i] + kToLower);
    if ((lower[i] & 0xe0) != 0xc0 || i + 1 == lower.size()) continue;
    unsigned letter = (lower[i] & 0x1fU) << 6 | (lower[i + 1] & 0x3fU);
    if ((letter >= U'À' && letter <= U'Þ') || (letter >= U'А' && letter <= U'Я')) {
      letter += kToLower;
      lower[i] = static_cast<char>(0xc0 | letter >> 6);
      lower[i + 1] = static_cast<char>(0x80 | (letter & 0x3f));
    }
  }
  return lower;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; (at = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string joined(const std::vector<std::string>& parts, std::string_view between) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += between;
    text += part;
  }
  return text;
}

bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' ");
  return first != std::string_view::npos && contains("=+-@\t\r", text.substr(first, 1));
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::size_t end = std::min(text.size(), kLongest);
  while (end > 0 && end < text.size() && continues_a_character(text[end])) --end;
  std::string shown(text.substr(0, end));
  for (char& c : shown) {
    if (static_cast<unsigned char>(c) < ' ') c = ' ';
  }
  return '"' + shown + (end < text.size() ? "...\"" : "\"");
}

}  // namespace slipfit
