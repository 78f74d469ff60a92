// A launch's own table: measurement beside model, and all that it takes to analyse it again.
#pragma once

#include <string>

#include "acquisition/config/rig.h"
#include "base/launch_track.h"
#include "calibration/analysis.h"

namespace slipfit {

// A row for each of the track's points. `result` may be that of a launch that was not fitted.
// read_launches gives `track` back from the text, with lengths good to a picometre.
[[nodiscard]] std::string launch_csv(const LaunchTrack& track, const Rig& rig,
                                     const LaunchResult& result);

}  // namespace slipfit
