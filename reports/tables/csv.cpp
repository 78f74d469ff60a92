#include "reports/tables/csv.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <stdexcept>

#include "acquisition/tables/text.h"

namespace slipfit {
namespace {

bool is_plain_number(std::string_view text) {
  double value = 0.0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(value);
}

}  // namespace

CsvCell::CsvCell(double number) : field_(std::isfinite(number) ? fmt::format("{}", number) : "") {}

CsvCell::CsvCell(std::string_view text) : field_(text) {
  if (looks_like_formula(text) && !is_plain_number(text)) field_.insert(0, 1, '\'');
  // Semicolons and tabs too: spreadsheets in many countries split at them.
  if (field_.find_first_of(",;\t\"\n\r#") != std::string::npos || trimmed(field_) != field_) {
    field_ = '"' + replaced(field_, "\"", "\"\"") + '"';
  }
}

CsvCell CsvCell::rounded(std::optional<double> number, int significant_digits) {
  CsvCell cell;
  if (number && std::isfinite(*number)) {
    cell.field_ = fmt::format("{:.{}g}", *number, significant_digits);
  }
  return cell;
}

CsvWriter::CsvWriter(const std::vector<std::string>& headings) : columns_(headings.size()) {
  add_row(std::vector<CsvCell>(headings.begin(), headings.end()));
}

void CsvWriter::add_row(const std::vector<CsvCell>& cells) {
  if (cells.size() != columns_) {
    throw std::logic_error(fmt::format("{} cells under {} headings", cells.size(), columns_));
  }
  for (const CsvCell& cell : cells) {
    if (&cell != cells.data()) text_ += ',';
    text_ += cell.field();
  }
  text_ += '\n';
}

}  // namespace slipfit
