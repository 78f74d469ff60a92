// Tables in JSON: Kinovea's export, a list of records, or an object of columns.
#pragma once

#include <string>
#include <string_view>

#include "acquisition/tables/sheet.h"

namespace slipfit {

// Returns the name of the format.
std::string read_json_table(std::string_view text, SheetBuilder& sheets);

}  // namespace slipfit
