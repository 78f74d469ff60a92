// The CSV files of a run.
#pragma once

#include <cstddef>
#include <string>

#include "reports/run.h"

namespace slipfit {

// "launch-1.csv" for the first.
[[nodiscard]] std::string launch_table_name(std::size_t index);

// A row for each frame of one launch.
[[nodiscard]] std::string launch_table(const Run& run, std::size_t index);

// launches.csv: a row for each launch.
[[nodiscard]] std::string launches_table(const Run& run);

}  // namespace slipfit
