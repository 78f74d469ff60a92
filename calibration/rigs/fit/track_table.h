// Finds a model's track among the columns of a table.
#pragma once

#include <limits>
#include <string>

#include "acquisition/tables/read_table.h"
#include "calibration/rigs/fit/fit_request.h"
#include "calibration/rigs/fit/measured_track.h"

namespace slipfit {

// Frames, or where a table names none, rows from 0.
struct FramesToFit {
  int first = std::numeric_limits<int>::min();
  int last = std::numeric_limits<int>::max();
};

// The pixels that `track` wrote, or the model's own channels, or else the places of its balls. The
// rig's frame rate, if it has one, overrides the table's times. Throws InputError.
[[nodiscard]] ModelInput track_in_table(const FitRequest& request, const NamedColumns& table,
                                        const std::string& source, FramesToFit frames = {});

}  // namespace slipfit
