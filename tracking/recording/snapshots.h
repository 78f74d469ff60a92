// The pictures of a launch that go into the report.
#pragma once

#include <cstddef>
#include <vector>

#include "base/measurement.h"
#include "tracking/evidence.h"
#include "tracking/recording/launch_footage.h"

namespace slipfit {

// What the images of each of a recording's launches may take.
[[nodiscard]] std::size_t evidence_bytes(std::size_t launches);

[[nodiscard]] Snapshot overview_of(const VideoFrame& frame, int longest_side_px);

// Around the ball, in as many frames as fit into `most_bytes`, spread evenly.
[[nodiscard]] std::vector<Snapshot> close_ups_of(const Clip& clip, const ClipPlan& plan,
                                                 const Measurement& measurement,
                                                 std::size_t most_bytes);

}  // namespace slipfit
