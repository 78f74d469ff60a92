// Which columns of a block belong together as one track.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "acquisition/tables/block.h"

namespace slipfit {

struct TrackColumns {
  std::optional<std::size_t> time;
  std::optional<std::size_t> frame;
  std::vector<std::size_t> labels;
  std::size_t x = 0;
  std::optional<std::size_t> y;
};

// The block's roles must be settled. Marks as unused the columns that no track takes.
[[nodiscard]] std::vector<TrackColumns> track_columns(Block& block);

}  // namespace slipfit
