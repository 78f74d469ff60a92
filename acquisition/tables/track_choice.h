// Which of a table's tracks are launches of the lower ball.
#pragma once

#include <vector>

#include "acquisition/tables/table_track.h"
#include "base/finding.h"

namespace slipfit {

struct ChosenTracks {
  std::vector<TableTrack> tracks;  // At least one; each is in order, moves, and has its own name.
  std::vector<Finding> findings;
};

// `wanted` is the user's choice of a track or a sheet, or empty.
[[nodiscard]] ChosenTracks choose_tracks(std::vector<TableTrack> tracks, const std::string& wanted);

// Keeps the tracks that `wanted` names. Refuses if there are none.
void keep_named(std::vector<TableTrack>& tracks, const std::string& wanted);

}  // namespace slipfit
