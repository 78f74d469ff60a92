// The frames of one launch, held in memory.
#pragma once

#include <string>
#include <vector>

#include "acquisition/video/video_frame.h"
#include "base/geometry.h"

namespace slipfit {

// Where a clip's frames lie in the whole image: pixel p of a frame is p + (region.x, region.y).
struct ClipView {
  int picture_width = 0;
  int picture_height = 0;
  Region region;
  int shrink_factor = 1;  // The camera's own images are this many times as wide.
};

// Exactly decoded, in order of time. They are consecutive unless a stage says that a few will do.
struct Clip {
  std::string source;  // The file, for messages.
  ClipView view;
  std::vector<VideoFrame> frames;  // Each as large as view.region.
};

}  // namespace slipfit
