// The one writer of CSV: RFC 4180, UTF-8, with a decimal point.
#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace slipfit {

class CsvCell {
 public:
  CsvCell() = default;
  // The shortest form that reads back to the same number. Empty if it is not finite.
  CsvCell(double number);
  CsvCell(std::integral auto number) : field_(std::to_string(number)) {}
  // Text that a spreadsheet would run as a formula gets an apostrophe in front, which slipfit's
  // readers take off again. Text that is a plain number, such as "-3", is left alone.
  CsvCell(std::string_view text);
  CsvCell(const std::string& text) : CsvCell(std::string_view(text)) {}
  CsvCell(const char* text) : CsvCell(std::string_view(text)) {}
  CsvCell(std::nullopt_t) {}
  template <typename T>
  CsvCell(const std::optional<T>& value) : CsvCell(value ? CsvCell(*value) : CsvCell()) {}

  // For numbers that people read more than programs do.
  [[nodiscard]] static CsvCell rounded(std::optional<double> number, int significant_digits);

  const std::string& field() const { return field_; }

 private:
  std::string field_;
};

class CsvWriter {
 public:
  explicit CsvWriter(const std::vector<std::string>& headings);

  // Throws std::logic_error unless there is one cell for each heading.
  void add_row(const std::vector<CsvCell>& cells);
  const std::string& text() const { return text_; }

 private:
  std::size_t columns_;
  std::string text_;
};

}  // namespace slipfit
