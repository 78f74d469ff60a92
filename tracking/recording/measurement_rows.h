// A measurement's rows: their times, their readout, and what is amiss with their frames.
#pragma once

#include <optional>
#include <vector>

#include "acquisition/video/video_source.h"
#include "base/measurement.h"

namespace slipfit {

// A row for every `step`-th frame of `frames`, on the recording's clock, with no channels yet.
[[nodiscard]] Measurement timed_rows(const VideoInfo& info, FrameRange frames, int step,
                                     double frame_rate_hz);

// Image heights by which the sensor reads `position` after `origin`.
[[nodiscard]] double readout_share(Pixel position, Pixel origin, const VideoInfo& info);

// Sets the first body's readout shares, from `origin` or else from where the body is first seen.
// Returns that origin.
Pixel set_readout_shares(Measurement& measurement, std::optional<Pixel> origin,
                         const VideoInfo& info);

// Adds the gaps and the `repeated` frames that fall within the rows, and takes those frames out of
// any finding that a body was hidden.
void add_frame_findings(Measurement& measurement, const std::vector<int>& repeated,
                        const VideoInfo& info);

}  // namespace slipfit
