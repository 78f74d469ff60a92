#include "acquisition/tables/delimited_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "acquisition/tables/heading.h"
#include "acquisition/tables/text.h"

namespace slipfit {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::string_view kSpace = " ";
constexpr std::size_t kSampleBytes = 1 << 16;

// Reads records after RFC 4180, except that a quote which does not close its field is plain text.
class RecordReader {
 public:
  RecordReader(std::string_view text, std::string_view separator)
      : rest_(text), separator_(separator) {}

  bool next() {
    if (rest_.empty()) return false;
    line_ = next_line_++;
    fields_.clear();
    do {
      if (separator_ == kSpace) skip(" \t");
      std::string field = read_field();
      if (!field.empty() || separator_ != kSpace) fields_.push_back(std::move(field));
      // Spreadsheets pad rows with thousands of empty cells, which are no columns.
      if (fields_.size() > kMostColumns + 1 && fields_.back().empty()) fields_.pop_back();
    } while (fields_.size() <= kMostColumns + 1 && take_separator());
    rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size() - 1) + 1);
    return true;
  }

  std::vector<std::string>& fields() { return fields_; }
  std::size_t line() const { return line_; }

 private:
  void skip(std::string_view characters) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(characters), rest_.size()));
  }

  bool ends_field(std::size_t at) const {
    return at >= rest_.size() || rest_[at] == '\n' || rest_.substr(at).starts_with(separator_) ||
           (separator_ == kSpace && rest_[at] == '\t');
  }

  bool take_separator() {
    if (rest_.empty() || rest_[0] == '\n') return false;
    rest_.remove_prefix(separator_.size());
    return true;
  }

  std::optional<std::string> read_quoted() {
    constexpr std::size_t kMostLinesInField = 4;
    std::size_t open = 0;
    while (!ends_field(open) && rest_[open] == ' ') ++open;
    if (!rest_.substr(open).starts_with('"')) return std::nullopt;
    std::size_t close = rest_.find('"', open + 1);
    while (close != kNowhere && rest_.substr(close).starts_with("\"\"")) {
      close = rest_.find('"', close + 2);
    }
    if (close == kNowhere) return std::nullopt;
    std::size_t end = close + 1;
    while (!ends_field(end) && rest_[end] == ' ') ++end;
    const std::string_view inside = rest_.substr(open + 1, close - open - 1);
    const std::size_t breaks = std::ranges::count(inside, '\n');
    if (!ends_field(end) || breaks >= kMostLinesInField) return std::nullopt;
    next_line_ += breaks;
    rest_.remove_prefix(end);
    return replaced(inside, "\"\"", "\"");
  }

  std::string read_field() {
    std::optional<std::string> field = read_quoted();
    if (!field) {
      std::size_t end = 0;
      while (!ends_field(end)) ++end;
      field = trimmed(rest_.substr(0, end));
      rest_.remove_prefix(end);
    }
    if (field->starts_with('\'') && looks_like_formula(*field)) field->erase(0, 1);
    return std::move(*field);
  }

  std::string_view rest_;
  std::string_view separator_;
  std::vector<std::string> fields_;
  std::size_t line_ = 0;
  std::size_t next_line_ = 1;
};

// The right separator leaves the most digits standing in numbers.
std::size_t digits_in_numbers(std::string_view text, std::string_view separator) {
  std::size_t digits = 0;
  for (RecordReader reader(text.substr(0, kSampleBytes), separator); reader.next();) {
    if (reader.fields().size() < 2) continue;
    for (const std::string& field : reader.fields()) {
      if (text_cell(field).is_number()) digits += std::ranges::count_if(field, is_digit);
    }
  }
  return digits;
}

std::string find_separator(std::string_view text) {
  const std::size_t by_comma = digits_in_numbers(text, ",");
  const std::size_t by_space = digits_in_numbers(text, kSpace);
  // These never stand inside a number or a name, so they need not win outright.
  for (const char* separator : {"\t", ";", "|"}) {
    if (2 * digits_in_numbers(text, separator) > std::max(by_comma, by_space)) return separator;
  }
  return by_space >= by_comma && by_space > 0 ? " " : ",";
}

std::string named_separator(const std::string& name) {
  if (name == "tab" || name == "\\t") return "\t";
  if (name == "space") return " ";
  if (name == "comma") return ",";
  return name == "semicolon" ? ";" : name;
}

std::size_t count_numbers(const std::vector<std::string>& fields) {
  return std::ranges::count_if(fields,
                               [](const auto& field) { return text_cell(field).is_number(); });
}

// Spaces part the words of titles, headings and names as well as the columns.
class SpacedWords {
 public:
  void regroup(std::vector<std::string>& fields) {
    if (fields.empty()) return;
    const std::size_t numbers = count_numbers(fields);
    if (text_cell(fields[0]).is_word() ? numbers < 2 : numbers == 0) {
      regroup_text(fields);
    } else if (has_label_column_) {
      align_label(fields);
    }
  }

 private:
  void regroup_text(std::vector<std::string>& fields) {
    std::vector<std::string> headings;
    for (const std::string& field : fields) {
      const bool continues =
          !headings.empty() && !is_unit_text(headings.back()) &&
          ((is_unit_text(field) && field.size() > 1 && parse_heading(field).role != Role::frame) ||
           field == "/" || headings.back().ends_with(" /") || headings.back().ends_with(" in") ||
           (field.size() > 1 && parse_heading(field).role == Role::counter));
      if (continues) {
        headings.back().append(" ").append(field);
      } else if (!headings.empty() || (field != "#" && field != "%")) {
        headings.push_back(field);
      }
    }
    std::vector<Role> roles;
    for (const std::string& heading : headings) roles.push_back(parse_heading(heading).role);
    const bool has_clock = std::ranges::any_of(roles, is_clock);
    if (has_clock) {
      has_label_column_ = roles[0] == Role::launch;
      columns_ = headings.size();
    }
    const bool is_caption = !has_clock && (fields[0].starts_with('#') || columns_ > 0) &&
                            !std::ranges::all_of(fields, is_unit_text);
    fields = is_caption ? std::vector{joined(fields, " ")} : headings;
  }

  // Under "launch frame x", rows read "set 1 3488 232" or, with no name, "3502 225".
  void align_label(std::vector<std::string>& fields) const {
    if (fields.size() + 1 == columns_ && text_cell(fields[0]).is_number()) {
      fields.insert(fields.begin(), "");
    } else if (fields.size() > columns_ && text_cell(fields[0]).is_word()) {
      const auto end = fields.end() - static_cast<std::ptrdiff_t>(columns_ - 1);
      fields[0] = joined({fields.begin(), end}, " ");
      fields.erase(fields.begin() + 1, end);
    }
  }

  std::size_t columns_ = 0;
  bool has_label_column_ = false;
};

bool has_marked_number(std::string_view text) {
  for (RecordReader reader(text.substr(0, kSampleBytes), ","); reader.next();) {
    for (const std::string& field : reader.fields()) {
      if (text_cell(field).decimal_mark != '\0') return true;
    }
  }
  return false;
}

// For a comma that is both separator and decimal mark, when the user says that it is.
void join_pairs(std::vector<std::string>& fields, std::size_t line) {
  std::vector<std::string> whole;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const Cell cell = text_cell(fields[i]);
    whole.push_back(fields[i]);
    if (!cell.is_number() || cell.decimal_mark != '\0') continue;
    if (++i == fields.size() || fields[i].empty() || !is_digit(fields[i][0])) {
      refuse_table(
          fmt::format(
              "on line {}, commas part both cells and decimals, and not every number has decimals",
              line),
          "Save the table again with tabs or semicolons, or with a decimal point");
    }
    whole.back().append(",").append(fields[i]);
  }
  fields = std::move(whole);
}

// With a comma in both parts, no number keeps its mark: rows outgrow the headings, and decimals
// such as "0042" stand alone.
void check_commas(const std::vector<Row>& rows) {
  std::size_t headings = 0;
  std::size_t data_rows = 0;
  std::vector<int> suspects;
  for (const Row& row : rows) {
    if (row.count(Cell::Kind::number) < 2) {
      if (row.count(Cell::Kind::word) > 1) headings = row.cells.size();
      continue;
    }
    ++data_rows;
    if (std::ranges::count(row.cells, '\0', &Cell::decimal_mark) < std::ssize(row.cells)) continue;
    const bool has_bare_decimals =
        std::any_of(row.cells.begin() + 1, row.cells.end(), [](const Cell& cell) {
          return cell.is_number() && cell.text.size() > 1 && cell.text[0] == '0';
        });
    const bool is_too_wide = row.cells.size() > headings && row.cells.back().is_number();
    if (headings > 0 ? is_too_wide : has_bare_decimals) suspects.push_back(row.line);
  }
  // One number in ten has a 0 after its mark.
  constexpr std::size_t kRowsPerSuspect = 30;
  if (suspects.size() * (headings > 0 ? 2 : kRowsPerSuspect) <= data_rows) return;
  refuse_table(
      fmt::format("commas seem to part both the cells and the decimals, as on line {}",
                  suspects[0]),
      "Save the table again with tabs or semicolons, and a heading over each column; or, if every "
      "number has decimals, add --set table.decimal_mark=,");
}

// Someone has typed a row with spaces among rows with tabs.
void split_stray_spaces(std::vector<std::string>& fields) {
  if (fields.size() != 1 || !contains(fields[0], " ")) return;
  RecordReader reader(fields[0], kSpace);
  reader.next();
  if (count_numbers(reader.fields()) == reader.fields().size())
    fields = std::vector(reader.fields());
}

}  // namespace

DelimitedText split_text(std::string_view text, const Rig::Table& options) {
  DelimitedText result{.separator = named_separator(options.separator)};
  // Excel's own way to name the separator.
  const std::string_view first_line = text.substr(0, text.find('\n'));
  const bool names_separator = first_line.starts_with("sep=") && first_line.size() > 4;
  if (names_separator) text.remove_prefix(first_line.size());
  if (names_separator && result.separator.empty()) result.separator += first_line[4];
  if (result.separator.empty()) result.separator = find_separator(text);

  const bool joins_pairs =
      result.separator == "," && options.decimal_mark == "," && !has_marked_number(text);
  SheetBuilder builder;
  builder.start_sheet("");
  SpacedWords spaced;
  for (RecordReader reader(text, result.separator); reader.next();) {
    std::vector<std::string>& fields = reader.fields();
    if (result.separator == kSpace) spaced.regroup(fields);
    if (result.separator == "\t") split_stray_spaces(fields);
    if (joins_pairs && count_numbers(fields) > 1) join_pairs(fields, reader.line());
    builder.start_row(reader.line());
    for (const std::string& field : fields) builder.add(text_cell(field));
  }
  result.rows = std::move(builder.take().front().rows);
  if (result.separator == "," && !joins_pairs && options.decimal_mark != ".")
    check_commas(result.rows);
  return result;
}

}  // namespace slipfit
