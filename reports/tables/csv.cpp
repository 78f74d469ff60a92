#include "reports/tables/csv.h"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "base/text.h"
#include "base/unicode.h"

namespace slipfit {

CsvCell::CsvCell(double number) : field_(std::isfinite(number) ? fmt::format("{}", number) : "") {}

CsvCell::CsvCell(std::string_view text) : field_(valid_utf8(text)) {
  if (looks_like_formula(text) && !number_in(text)) field_.insert(0, 1, '\'');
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
