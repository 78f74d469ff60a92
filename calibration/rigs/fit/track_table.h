// Finds a model's track among the columns of a table.
#pragma once

#include <string>

#include "acquisition/tables/read_table.h"
#include "calibration/rigs/fit/fit_request.h"
#include "calibration/rigs/fit/measured_track.h"

namespace slipfit {

// The model's own channels if the table has them, or else the pixels that `track` wrote.
// The rig's frame rate, if it has one, overrides the table's times. Throws InputError.
[[nodiscard]] ModelInput track_in_table(const FitRequest& request, const NamedColumns& table,
                                        const std::string& source);

}  // namespace slipfit
