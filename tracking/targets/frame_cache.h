// A video's frames at the size at which bodies are tracked, kept so that a second pass over a short
// clip decodes nothing.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "acquisition/video/video_source.h"

namespace slipfit {

// Gives the next frame at each call, and nothing at the end.
using FrameStream = std::function<std::optional<VideoFrame>()>;

class FrameCache {
 public:
  // Frames are made `factor` times smaller each way. Streams must not outlive the cache.
  FrameCache(const VideoSource& video, int factor);

  [[nodiscard]] const VideoInfo& info() const { return video_.info(); }
  [[nodiscard]] int factor() const { return factor_; }

  [[nodiscard]] FrameStream forwards(FrameRange range);
  [[nodiscard]] FrameStream backwards(FrameRange range);

 private:
  const VideoSource& video_;
  int factor_;
  int capacity_;
  std::map<int, VideoFrame> frames_;
};

}  // namespace slipfit
