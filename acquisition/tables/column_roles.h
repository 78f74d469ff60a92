// Settles what each column is: by the user's options, then its heading, then its numbers.
#pragma once

#include <vector>

#include "acquisition/config/rig.h"
#include "acquisition/tables/block.h"

namespace slipfit {

// Leaves no role unknown, and no counter. Blocks that are only notes beside a table with proper
// headings lose their roles. Refuses an option that names no column. A body that
// `speeds_up` stays behind its clock, which tells the two apart where no heading does.
void settle_roles(std::vector<Block>& blocks, const Rig::Table& options, bool speeds_up);

// The first that the option `key` names. Refuses if there is none.
[[nodiscard]] std::size_t column_named(const Block& block, std::string_view key,
                                       const std::string& name);

// The heading without its unit, or else the column's number from 1.
[[nodiscard]] std::string column_name(const Block& block, std::size_t column);

// The cause for refusing a cell: its line, its text and its column.
[[nodiscard]] std::string no_number_at(const Block& block, const Row& row, std::size_t column);

}  // namespace slipfit
