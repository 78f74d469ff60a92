#include "acquisition/tables/spaced_text.h"

#include <algorithm>
#include <set>

#include "acquisition/tables/heading.h"
#include "acquisition/tables/record_reader.h"
#include "acquisition/tables/sheet.h"
#include "base/text.h"

namespace slipfit {
namespace {

bool is_text(const std::vector<std::string>& fields) {
  return count_numbers(fields) < (text_cell(fields[0]).is_word() ? 2 : 1);
}

bool has_clock(const std::vector<std::string>& headings) {
  return std::ranges::any_of(
      headings, [](const std::string& text) { return is_clock(parse_heading(text).role); });
}

// As in "x (mm)", "t / s", "Zeit in s" and "Frame Number".
bool continues(const std::string& heading, const std::string& word) {
  const auto is_only_unit = [](const std::string& text) {
    return is_unit_text(text) && (text.starts_with('(') || parse_heading(text).role != Role::frame);
  };
  if (is_only_unit(heading)) return false;
  if (word == "/" || heading.ends_with(" /") || heading.ends_with(" in")) return true;
  return word.size() > 1 && (is_only_unit(word) || parse_heading(word).role == Role::counter);
}

std::vector<std::string> headings_of(const std::vector<std::string>& words) {
  std::vector<std::string> headings;
  for (const std::string& word : words) {
    if (!headings.empty() && continues(headings.back(), word)) {
      headings.back().append(" ").append(word);
    } else if (!headings.empty() || (word != "#" && word != "%")) {
      headings.push_back(word);
    }
  }
  return headings;
}

// Tracker's " mass A  mass B  ": each name stands above the first of its columns.
std::vector<std::string> track_names_in(std::string_view record) {
  std::vector<std::string> names;
  for (const std::string_view word : split(record, ' ')) {
    if (!word.empty() && !names.empty() && !names.back().empty()) {
      names.back().append(" ").append(word);
    } else {
      names.emplace_back(word);
    }
  }
  return names;
}

}  // namespace

SpacedText::SpacedText(std::string_view text) {
  std::set<std::size_t> spaces_in_rows;
  bool has_full_row = false;
  const std::string_view whole_lines = text.substr(0, text.rfind('\n', kSampleBytes));
  for (RecordReader reader(whole_lines, kSpace); reader.next();) {
    if (reader.fields().empty()) continue;
    const std::string_view record = reader.record();
    if (is_text(reader.fields())) {
      names_its_clock_ = names_its_clock_ || has_clock(reader.fields());
    } else {
      spaces_in_rows.insert(std::ranges::count(record, ' '));
      has_full_row = has_full_row || (!contains(record, "  ") && !record.starts_with(' '));
    }
  }
  each_space_counts_ =
      has_full_row && spaces_in_rows.size() == 1 && !contains(text, "\"") && !contains(text, "\t");
}

void SpacedText::regroup(std::string_view record, std::vector<std::string>& fields) {
  if (fields.empty() || fields.size() > kMaxColumns || record.size() > kSampleBytes) return;
  if (is_text(fields)) {
    regroup_text(record, fields);
  } else if (has_label_column_) {
    align_label(fields);
  } else if (each_space_counts_) {
    const std::vector<std::string_view> cells = split(record, ' ');
    fields.assign(cells.begin(), cells.end());
  }
}

void SpacedText::regroup_text(std::string_view record, std::vector<std::string>& fields) {
  std::vector<std::string> headings = headings_of(fields);
  if (has_clock(headings)) {
    has_label_column_ = parse_heading(headings[0]).role == Role::launch;
    columns_ = headings.size();
  } else if (names_its_clock_ && record.starts_with(' ') && record.ends_with(' ')) {
    headings = track_names_in(record);
  } else if ((names_its_clock_ || fields[0].starts_with('#')) &&
             !std::ranges::all_of(fields, is_unit_text)) {
    headings = {joined(fields, " ")};
  }
  fields = std::move(headings);
}

// Under "launch frame x", rows read "set 1 3488 232" or, with no name, "3502 225".
void SpacedText::align_label(std::vector<std::string>& fields) const {
  if (fields.size() + 1 == columns_ && text_cell(fields[0]).is_number()) {
    fields.insert(fields.begin(), "");
  } else if (fields.size() > columns_ && text_cell(fields[0]).is_word()) {
    const auto end = fields.end() - static_cast<std::ptrdiff_t>(columns_ - 1);
    fields[0] = joined({fields.begin(), end}, " ");
    fields.erase(fields.begin() + 1, end);
  }
}

}  // namespace slipfit
