// Finds, with no hint, each time that a body slides or rolls along a straight track, and follows
// it.
#pragma once

#include <vector>

#include "acquisition/video/video_source.h"
#include "tracking/segmentation/slide_options.h"
#include "tracking/targets/body_tracks.h"

namespace slipfit {

// One for each slide, in order of time, each of one body and with a body_found finding. A track
// runs from some frames before the motion to some after it, so its ends may hold a hand's push or a
// buffer. A body's width is along its path. Throws InputError if nothing slides.
[[nodiscard]] std::vector<BodyTracks> find_slides(const VideoSource& video, FrameRange range,
                                                  const SlideOptions& options = {});

}  // namespace slipfit
