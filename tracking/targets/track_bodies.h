// Follows any bodies on any paths, from where the user points at them.
#pragma once

#include <vector>

#include "acquisition/video/video_source.h"
#include "tracking/targets/body_tracks.h"

namespace slipfit {

// `range`, cut to the video's end. Throws InputError if it holds no frame.
[[nodiscard]] FrameRange frames_within(const VideoInfo& video, FrameRange range);

// `starts` are the bodies in frame range.first, roughly: a ball within half a radius, and twofold
// in size. Throws InputError if the range or a start lies outside the video, or nothing is at a
// start.
[[nodiscard]] BodyTracks track_bodies(const VideoSource& video, const std::vector<Target>& starts,
                                      FrameRange range);

}  // namespace slipfit
