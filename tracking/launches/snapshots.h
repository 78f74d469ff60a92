// The pictures of a launch that go into the report.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/launch_track.h"
#include "tracking/evidence.h"
#include "tracking/launches/launch_footage.h"

namespace slipfit {

[[nodiscard]] Snapshot overview_of(const VideoFrame& frame, int longest_side_px);

// Around the ball, in as many frames as fit into `most_bytes`, spread evenly.
[[nodiscard]] std::vector<Snapshot> close_ups_of(const Clip& clip, const ClipPlan& plan,
                                                 std::span<const TrackPoint> points,
                                                 std::size_t most_bytes);

}  // namespace slipfit
