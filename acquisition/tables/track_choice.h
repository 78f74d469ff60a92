// Which of a table's tracks are launches of the body that is measured.
#pragma once

#include <vector>

#include "acquisition/tables/table_request.h"
#include "acquisition/tables/table_track.h"
#include "base/finding.h"

namespace slipfit {

struct ChosenTracks {
  std::vector<TableTrack> tracks;  // At least one; each is in order, moves, and has its own name.
  std::vector<Finding> findings;
};

// With an expected motion, only the lower ball's tracks count, and a return begins a new launch.
[[nodiscard]] ChosenTracks choose_tracks(std::vector<TableTrack> tracks,
                                         const TableRequest& request);

[[nodiscard]] bool is_same_name(std::string_view track, std::string_view wanted);

// Keeps the tracks that `wanted` names. Refuses if there are none.
void keep_named(std::vector<TableTrack>& tracks, const std::string& wanted);

}  // namespace slipfit
