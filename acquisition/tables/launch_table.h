// Reads back the table that slipfit writes for a launch, or several of them joined.
#pragma once

#include <vector>

#include "acquisition/config/rig.h"
#include "acquisition/tables/block.h"
#include "base/launch_track.h"

namespace slipfit {

[[nodiscard]] bool is_launch_table(const Block& block);

// Lets such a table be probed like any other.
void keep_roles_of_track(Block& block);

// A frame rate in the rig replaces the stored one.
[[nodiscard]] std::vector<LaunchTrack> read_launch_table(const Block& block, const Rig& rig);

}  // namespace slipfit
