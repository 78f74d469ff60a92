#include "base/text.h"

#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uniset.h>

#include <algorithm>

#include "base/unicode.h"

namespace slipfit {
namespace {

bool continues_a_character(char c) { return (c & 0xc0) == 0x80; }

icu::UnicodeSet characters(const char16_t* pattern) {
  UErrorCode status = U_ZERO_ERROR;
  return *icu::UnicodeSet(pattern, status).freeze();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  static const icu::UnicodeSet blank = characters(u"[[:White_Space:][:Format:]]");
  text.remove_prefix(blank.spanUTF8(text.data(), static_cast<int>(text.size()), USET_SPAN_SIMPLE));
  return text.substr(
      0, blank.spanBackUTF8(text.data(), static_cast<int>(text.size()), USET_SPAN_SIMPLE));
}

std::string lower_case(std::string_view text) {
  std::string lower;
  icu::StringByteSink sink(&lower);
  UErrorCode status = U_ZERO_ERROR;
  icu::CaseMap::utf8ToLower("", 0, text, sink, nullptr, status);
  return lower;
}

std::string with_plain_widths(std::string_view text) {
  static const icu::UnicodeSet odd =
      characters(u"[[:Decomposition_Type=Wide:][:Space_Separator:]]");
  std::string plain;
  icu::StringByteSink sink(&plain);
  UErrorCode status = U_ZERO_ERROR;
  icu::FilteredNormalizer2(*icu::Normalizer2::getNFKCInstance(status), odd)
      .normalizeUTF8(0, text, sink, nullptr, status);
  return plain;
}

std::string valid_utf8(std::string_view text) {
  std::string valid;
  return icu::UnicodeString::fromUTF8(text).toUTF8String(valid);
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
