// Settles what each column is: by the user's options, then its heading, then its numbers.
#pragma once

#include <vector>

#include "acquisition/config/rig.h"
#include "acquisition/tables/block.h"

namespace slipfit {

// Leaves no role unknown, and no counter. Blocks that are only notes beside a table with proper
// headings lose their roles. Refuses an option that names no column.
void settle_roles(std::vector<Block>& blocks, const Rig::Table& options);

// The heading without its unit, or else the column's number from 1.
[[nodiscard]] std::string column_name(const Block& block, std::size_t column);

// The cause for refusing a cell: its line, its text and its column.
[[nodiscard]] std::string no_number_at(const Block& block, const Row& row, std::size_t column);

}  // namespace slipfit
