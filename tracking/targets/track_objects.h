// Follows bodies of any shape by aligning a template of each.
#pragma once

#include <span>

#include "acquisition/video/video_source.h"
#include "tracking/targets/body_tracks.h"
#include "tracking/targets/object_options.h"

namespace slipfit {

struct ObjectStart {
  Target box;
  double angle_rad = 0.0;  // Of the box's width, from the picture's x axis towards its y axis.
};

// From `start_frame`, in which `starts` are given, to both ends of `range`. All lie within the
// video. Throws InputError if nothing is at a start.
[[nodiscard]] BodyTracks track_objects(const VideoSource& video,
                                       std::span<const ObjectStart> starts, int start_frame,
                                       FrameRange range, const ObjectOptions& options = {});

}  // namespace slipfit
