// Puts the ball's positions on the recording's clock.
#pragma once

#include <string>
#include <vector>

#include "acquisition/video/video_source.h"
#include "base/launch_track.h"
#include "tracking/ball/measure_ball.h"

namespace slipfit {

// The positions are of `first_frame` and of every `step`-th frame after it.
[[nodiscard]] std::vector<TrackPoint> track_points(const BallMeasurement& measured, int first_frame,
                                                   int step, const VideoInfo& info,
                                                   double frame_rate_hz);

// For a launch with no release LED: drops the points until `rest_frames` before the motion begins.
// Throws InputError, naming `source`, if the ball is never seen at rest.
void start_at_rest(std::vector<TrackPoint>& points, int rest_frames, const std::string& source);

// Picture heights by which the sensor reads `place` after `origin`.
[[nodiscard]] double readout_share(Pixel place, Pixel origin, const VideoInfo& info);

// Where readout shares count from: `release_led`, or else the ball where it is first seen.
[[nodiscard]] Pixel readout_origin(const std::vector<TrackPoint>& points,
                                   const std::optional<LedTrace>& release_led);

// Adds the gaps and the `repeated` frames that fall within the track, and takes those frames out of
// any finding that the ball was hidden.
void add_frame_findings(LaunchTrack& track, const std::vector<int>& repeated,
                        const VideoInfo& info);

}  // namespace slipfit
