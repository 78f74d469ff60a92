// Reads back the table that slipfit writes for a launch, or several of them joined.
#pragma once

#include <vector>

#include "acquisition/tables/block.h"
#include "acquisition/tables/table_request.h"
#include "base/measurement.h"

namespace slipfit {

[[nodiscard]] bool is_launch_table(const Block& block);

// Lets such a table be probed like any other.
void keep_roles_of_track(Block& block);

// Of those blocks that are such tables. A frame rate in the request replaces the stored one.
[[nodiscard]] std::vector<Measurement> read_launch_tables(const std::vector<Block>& blocks,
                                                          const TableRequest& request);

}  // namespace slipfit
