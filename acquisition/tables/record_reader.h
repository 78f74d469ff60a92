// Reads records after RFC 4180, except that a quote which does not close its field is plain text.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace slipfit {

inline constexpr std::string_view kSpace = " ";       // As a separator, any run of spaces and tabs.
inline constexpr std::size_t kSampleBytes = 1 << 16;  // Enough to tell how a text is laid out.

class RecordReader {
 public:
  RecordReader(std::string_view text, std::string_view separator)
      : rest_(text), separator_(separator) {}

  // False at the end. Stops splitting a record once it is past the limit on columns.
  bool next();

  std::vector<std::string>& fields() { return fields_; }
  std::string_view record() const { return record_; }
  std::size_t line() const { return line_; }

 private:
  bool ends_field(std::size_t at) const;
  bool take_separator();
  std::optional<std::string> read_quoted();
  std::string read_field();

  std::string_view rest_;
  std::string_view separator_;
  std::string_view record_;
  std::vector<std::string> fields_;
  std::size_t line_ = 0;
  std::size_t next_line_ = 1;
};

[[nodiscard]] std::size_t count_numbers(const std::vector<std::string>& fields);

}  // namespace slipfit
