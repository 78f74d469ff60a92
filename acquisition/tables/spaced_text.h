// Where spaces part the columns, they also part the words of titles, headings and names.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace slipfit {

class SpacedText {
 public:
  explicit SpacedText(std::string_view text);

  // Turns the words of `record` into its cells.
  void regroup(std::string_view record, std::vector<std::string>& fields);

 private:
  void regroup_text(std::string_view record, std::vector<std::string>& fields);
  void align_label(std::vector<std::string>& fields) const;

  bool names_its_clock_ = false;    // So any other line of text is no row of headings.
  bool each_space_counts_ = false;  // Tracker leaves a cell empty with two in a row.
  bool has_label_column_ = false;
  std::size_t columns_ = 0;
};

}  // namespace slipfit
