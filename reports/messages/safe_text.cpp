#include "reports/messages/safe_text.h"

#include <algorithm>
#include <array>
#include <utility>
#include "acquisition/video/encoding.h"

namespace slipfit {
namespace {

constexpr char32_t kReplacement = 0xFFFD;
constexpr std::string_view kReplacementBytes = "\xEF\xBF\xBD";

struct Character {
  char32_t code = 0;
  std::string_view bytes;
};

// Takes one character off the front. A byte that starts no valid sequence (RFC 3629) is U+FFFD.
Character take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t length = lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  bool valid = lead < 0x80 || (lead >= 0xC2 && lead <= 0xF4 && length <= text.size());
  char32_t code = length == 1 ? lead : lead & (0x7FU >> length);
  for (std::size_t i = 1; valid && i < length; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    valid = (next & 0xC0U) == 0x80;
    code = code << 6 | (next & 0x3FU);
  }
  constexpr std::array<char32_t, 4> kSmallestOfLength{0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  valid = valid && code >= kSmallestOfLength[length - 1] && code <= 0x10FFFF && !surrogate;
  const Character taken =
      valid ? Character{code, text.substr(0, length)} : Character{kReplacement, kReplacementBytes};
  text.remove_prefix(valid ? length : 1);
  return taken;
}

using CodeRange = std::pair<char32_t, char32_t>;

bool lies_in(char32_t code, std::span<const CodeRange> ranges) {
  return std::ranges::any_of(ranges, [code](const CodeRange& range) {
    return code >= range.first && code <= range.second;
  });
}

// Controls, separators of lines, direction overrides, and the two codes that XML forbids.
bool is_harmful(char32_t code) {
  static constexpr std::array<CodeRange, 5> kRanges{
      {{0, 0x1F}, {0x7F, 0x9F}, {0x2028, 0x202E}, {0x2066, 0x2069}, {0xFFFE, 0xFFFF}}};
  return lies_in(code, kRanges);
}

bool is_blank(char32_t code) { return code == '\n' || code == '\r' || code == '\t'; }

std::size_t columns_of(char32_t code) {
  static constexpr std::array<CodeRange, 1> kAccents{{{0x300, 0x36F}}};
  static constexpr std::array<CodeRange, 6> kEastAsianAndEmoji{{{0x1100, 0x115F},
                                                                {0x2E80, 0xA4CF},
                                                                {0xAC00, 0xD7A3},
                                                                {0xF900, 0xFAFF},
                                                                {0xFF00, 0xFF60},
                                                                {0x1F300, 0x3FFFD}}};
  return lies_in(code, kAccents) ? 0 : lies_in(code, kEastAsianAndEmoji) ? 2 : 1;
}

// Takes as many characters off the front as fit into `width` columns, and at least one.
std::string_view take_columns(std::string_view& text, std::size_t width) {
  const std::string_view whole = text;
  std::size_t used = 0;
  while (!text.empty()) {
    std::string_view rest = text;
    used += columns_of(take_character(rest).code);
    if (used > width && text.size() < whole.size()) break;
    text = rest;
  }
  return whole.substr(0, whole.size() - text.size());
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    result += is_blank(code) ? " " : is_harmful(code) ? kReplacementBytes : bytes;
  }
  return result;
}

std::string escaped(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    switch (code) {
      case '&':
        result += "&amp;";
        break;
      case '<':
        result += "&lt;";
        break;
      case '>':
        result += "&gt;";
        break;
      case '"':
        result += "&quot;";
        break;
      case '\'':
        result += "&#39;";
        break;
      default:
        result += is_harmful(code) && !is_blank(code) ? kReplacementBytes : bytes;
    }
  }
  return result;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += columns_of(take_character(text).code);
  return width;
}

std::string shortened(std::string_view text, std::size_t width) {
  std::string whole = printable(text);
  const std::size_t whole_width = display_width(whole);
  if (whole_width <= width) return whole;
  std::string_view rest = whole;
  const std::string head = std::string(take_columns(rest, width / 2)) + "…";
  std::size_t total = whole_width + 1;
  while (total > width && !rest.empty()) total -= columns_of(take_character(rest).code);
  return head + std::string(rest);
}

std::string wrapped(std::string_view lead, std::string_view text, std::size_t width) {
  const std::string clean = printable(text);
  const std::size_t indent = display_width(lead);
  std::string result(lead);
  for (std::string_view rest = clean;;) {
    const std::string_view before = rest;
    std::string_view line = take_columns(rest, width > indent ? width - indent : 1);
    const std::size_t space = line.rfind(' ');
    if (!rest.empty() && rest.front() != ' ' && space != std::string_view::npos) {
      line = line.substr(0, space);
      rest = before.substr(space);
    }
    result.append(line).push_back('\n');
    rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
    if (rest.empty()) return result;
    result.append(indent, ' ');
  }
}

std::string data_url(std::string_view media_type, std::span<const std::uint8_t> bytes) {
  return "data:" + std::string(media_type) + ";base64," + encode_base64(bytes);
}

}  // namespace slipfit
