// A track's time base: its frames, their rate, and where that came from.
#pragma once

#include "acquisition/tables/track_scale.h"

namespace slipfit {

// Gives `launch` its rate, a row for each sample, and a finding that names the inferred units.
void set_clock(Measurement& launch, const TableTrack& track, const LengthScale& scale,
               const TableRequest& request);

}  // namespace slipfit
