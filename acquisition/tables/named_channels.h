// One run of several channels, or of several bodies, found by the columns' headings.
#pragma once

#include "acquisition/tables/block.h"
#include "acquisition/tables/table_request.h"
#include "base/measurement.h"

namespace slipfit {

// Whether the heading is one of the channel's, with or without a unit.
[[nodiscard]] bool is_headed_as(const Heading& heading, const WantedChannel& channel);

[[nodiscard]] Measurement read_named_channels(const Block& block, const TableRequest& request);

}  // namespace slipfit
