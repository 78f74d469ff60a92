// The table and the summary of `slipfit track`.
#pragma once

#include <optional>
#include <string>

#include "acquisition/video/video_source.h"
#include "tracking/targets/body_tracks.h"

namespace slipfit {

// frame,time_s,x_px,y_px,sigma_px, and x2_px,y2_px,sigma2_px and so on for further balls. Times
// run at `user_rate_hz`, or else the capture rate, or else the playback rate.
[[nodiscard]] std::string track_csv(const BodyTracks& tracks, const VideoInfo& video,
                                    std::optional<double> user_rate_hz);

[[nodiscard]] std::string track_summary(const BodyTracks& tracks, const VideoInfo& video,
                                        std::optional<double> user_rate_hz);

}  // namespace slipfit
