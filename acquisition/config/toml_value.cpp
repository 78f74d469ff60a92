#include "acquisition/config/toml_value.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <optional>
#include <sstream>

#include "acquisition/text_file.h"
#include "base/input_error.h"
#include "base/text.h"

namespace slipfit {
namespace {

constexpr std::size_t kMostMib = 1;
constexpr int kDeepestTomlNesting = 16;
constexpr int kMostValues = 10'000;
constexpr std::size_t kLongestKey = 1000;

// Where the string that opens at `start` ends.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string triple(3, quote);
  const bool is_long = text.substr(start).starts_with(triple);
  for (std::size_t i = start + (is_long ? 3 : 1); i < text.size(); ++i) {
    if (quote == '"' && text[i] == '\\') {
      ++i;
    } else if (!is_long && (text[i] == quote || text[i] == '\n')) {
      return i;
    } else if (is_long && text.substr(i).starts_with(triple)) {
      return std::min(text.find_first_not_of(quote, i), text.size()) - 1;
    }
  }
  return text.size();
}

// toml++ recurses once for each part of a dotted key, and takes a time that grows with the square
// of the tables' number. It has no limit of its own on either.
std::optional<std::string> limit_passed_by(std::string_view text) {
  int brackets = 0;
  int dots = 0;
  int values = 0;
  std::size_t key_start = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"' || c == '\'') i = end_of_string(text, i);
    if (c == '#') i = std::min(text.find('\n', i), text.size());
    if (c == '[' || c == '{') ++brackets;
    if (c == ']' || c == '}') brackets = std::max(0, brackets - 1);
    if (c == '.') ++dots;
    if (brackets > kDeepestTomlNesting || dots > kDeepestTomlNesting)
      return fmt::format("{} levels of nesting", kDeepestTomlNesting);
    if (contains("=,[", {&c, 1}) && ++values > kMostValues)
      return fmt::format("{} values", kMostValues);
    if (contains("=]", {&c, 1}) && i - key_start > kLongestKey)
      return fmt::format("{} bytes in a key", kLongestKey);
    if (contains("\n#=,", {&c, 1})) {
      dots = 0;
      key_start = i;
    }
  }
  return std::nullopt;
}

std::string with_plain_spaces(std::string_view text) {
  std::string result;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t open = std::min(text.find_first_of("\"'#", start), text.size());
    result += replaced(text.substr(start, open - start), "\u00a0", " ");
    if (open == text.size()) break;
    const std::size_t close = text[open] == '#' ? text.find('\n', open) : end_of_string(text, open);
    start = std::min(close, text.size() - 1) + 1;
    result += text.substr(open, start - open);
  }
  return result;
}

TomlValue plain(const toml::node& node, std::string_view key) {
  TomlValue value{.key = std::string(key), .line = static_cast<int>(node.source().begin.line)};
  if (const toml::table* table = node.as_table()) {
    value.kind = TomlValue::Kind::table;
    std::vector<std::pair<const toml::key*, const toml::node*>> items;
    for (const auto& [name, item] : *table) items.emplace_back(&name, &item);
    std::ranges::sort(items, [](const auto& a, const auto& b) {
      return a.first->source().begin < b.first->source().begin;
    });
    for (const auto& [name, item] : items) value.items.push_back(plain(*item, name->str()));
  } else if (const toml::array* list = node.as_array()) {
    value.kind = TomlValue::Kind::list;
    for (const toml::node& item : *list) {
      value.items.push_back(plain(item, ""));
      value.text += (value.items.size() > 1 ? ", " : "") + value.items.back().text;
    }
  } else if (const auto* whole = node.as_integer()) {
    value.kind = TomlValue::Kind::number;
    value.number = static_cast<double>(whole->get());
    value.text = std::to_string(whole->get());
  } else if (const auto* real = node.as_floating_point()) {
    value.kind = TomlValue::Kind::number;
    value.number = real->get();
    value.text = fmt::format("{}", value.number);
  } else if (const auto* text = node.as_string()) {
    value.text = text->get();
  } else {
    if (node.is_boolean()) value.kind = TomlValue::Kind::boolean;
    std::ostringstream out;
    node.visit([&](const auto& simple) { out << simple; });
    value.text = out.str();
  }
  return value;
}

bool has_decimal_comma(std::string_view line) {
  if (contains(line, "[")) return false;
  for (std::size_t i = 1; i + 1 < line.size(); ++i) {
    if (line[i] == ',' && is_digit(line[i - 1]) && is_digit(line[i + 1])) return true;
  }
  return false;
}

// The usual slips of word processors and of people who know other formats.
std::optional<std::pair<std::string, std::string>> known_slip(std::string_view line) {
  line = trimmed(line.substr(0, line.find('#')));
  const auto has = [&](std::string_view part) { return contains(line, part); };
  if (has("“") || has("”") || has("„") || has("‘") || has("’") || has("«")) {
    return {{"has typographic quotes", "Type plain quotes (\"), in a plain text editor"}};
  }
  if (has("−") || has("–")) return {{"has a typographic minus sign", "Type a plain hyphen (-)"}};
  if (has("\\")) {
    return {{"has a backslash", "Write paths with forward slashes, or in 'single quotes'"}};
  }
  if (has_decimal_comma(line)) return {{"has a decimal comma", "Write a point, as in 2.5"}};
  if (has("±") || has("+-") || has("+/-")) {
    return {{"has a plus-minus sign", "Write an uncertainty as { value = 30, u = 0.05 }"}};
  }
  return std::nullopt;
}

InputError syntax_error(const std::filesystem::path& path, std::string_view text,
                        const toml::parse_error& error) {
  const std::vector<std::string_view> lines = split(text, '\n');
  const std::size_t number = std::clamp<std::size_t>(error.source().begin.line, 1, lines.size());
  const std::string_view line = trimmed(lines[number - 1]);
  const std::string place = fmt::format("line {}, {},", number, in_quotes(line));
  const std::string_view description = error.description();
  if (contains(description, "redefine")) {
    return {path.string(), place + " repeats a key or a table", "Keep only one of the two"};
  }
  if (const auto slip = known_slip(line)) {
    return {path.string(), place + " " + slip->first, slip->second};
  }
  return {path.string(),
          fmt::format("{} is not TOML ({})", place,
                      description.substr(description.find(": ") == std::string_view::npos
                                             ? 0
                                             : description.find(": ") + 2)),
          "Write key = value, with numbers bare (0.5, with no unit) and text in quotes"};
}

}  // namespace

TomlValue read_toml(const std::filesystem::path& path) {
  const std::optional<DecodedText> decoded = decode_text(read_bytes(path, kMostMib));
  if (!decoded || decoded->text.starts_with("{\\rtf")) {
    throw InputError(path.string(), "the rig file is not plain text",
                     "Save it as plain text; `slipfit init` writes one to start from");
  }
  if (const auto limit = limit_passed_by(decoded->text)) {
    throw InputError(path.string(), "the rig file is past the limit of " + *limit,
                     "Check that it is the right file");
  }
  // Text copied from a web page or a word processor has non-breaking spaces, which TOML forbids.
  const std::string text = with_plain_spaces(decoded->text);
  try {
    return plain(toml::parse(text), "");
  } catch (const toml::parse_error& error) {
    throw syntax_error(path, text, error);
  }
}

TomlValue toml_value_or_text(std::string_view text) {
  if (!limit_passed_by(text)) {
    try {
      const toml::table table = toml::parse("value = " + std::string(text));
      TomlValue value = plain(*table.get("value"), "");
      if (value.kind == TomlValue::Kind::number) value.text = trimmed(text);
      if (table.size() == 1 && (value.kind != TomlValue::Kind::number || !contains(text, "#"))) {
        return value;
      }
    } catch (const toml::parse_error&) {
      // The shell has taken the quotes off, if there were any.
    }
  }
  return {.text = std::string(text)};
}

}  // namespace slipfit
