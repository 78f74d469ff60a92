// Splits text into cells, at whichever separator it uses.
#pragma once

#include <string>
#include <string_view>

#include "acquisition/config/rig.h"
#include "acquisition/tables/sheet.h"

namespace slipfit {

struct DelimitedText {
  std::vector<Row> rows;
  std::string separator;  // " " stands for any run of spaces and tabs.
};

[[nodiscard]] DelimitedText split_text(std::string_view text, const Rig::Table& options);

}  // namespace slipfit
