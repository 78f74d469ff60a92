// Reads the text above a run of numbers: titles, tracks' names, headings and units.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "acquisition/tables/heading.h"
#include "acquisition/tables/sheet.h"

namespace slipfit {

struct BlockHead {
  const Row* row = nullptr;  // Of the headings, if there are any.
  std::vector<Heading> headings;
  std::size_t known_columns = 0;  // Of a clock or a place.
  bool has_clock = false;
  std::string title;
};

[[nodiscard]] BlockHead read_block_head(std::span<const Row* const> text_rows,
                                        const Row& first_data);

// Whether a column so headed holds the frame rate.
[[nodiscard]] bool names_rate(std::string_view heading);

// From "240 fps" or "Frame rate: 240". Empty if the sheet states none, or several.
[[nodiscard]] std::optional<double> rate_stated_in(const Sheet& sheet);

}  // namespace slipfit
