// A track as a motion along one line.
#pragma once

#include <cstddef>
#include <vector>

#include "acquisition/tables/table_track.h"

namespace slipfit {

inline constexpr std::size_t kMinRows = 5;  // For friction, the release, an offset, and a check.

// Refuses a clock that goes back for no reason other than a typo.
void put_in_order(TableTrack& track);

// All in the table's own units, and with typos left out.
struct Motion {
  double travel = 0.0;  // From the start to the farthest position.
  Pixel direction;      // Of length 1, in the table's x and y.
  bool moves = false;   // Far beyond its noise and rounding.
  bool is_straight = true;
  double first_clock = 0.0;
  double last_clock = 0.0;
  double halfway_clock = 0.0;
};

// These need a track that is in order.
[[nodiscard]] Motion motion_of(const TableTrack& track);

// Each sample's distance along the line of motion from the first sound one.
[[nodiscard]] Numbers displacements(const TableTrack& track);

// What `clock` showed when the displacement first reached `level`.
[[nodiscard]] double clock_at(const Numbers& clock, const Numbers& displacement, double level);

// Splits a track that moves at each return of the ball to its start, and drops the way back.
[[nodiscard]] std::vector<TableTrack> split_at_returns(const TableTrack& track);

}  // namespace slipfit
