#include "tracking/targets/frame_cache.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "base/parallel.h"

namespace slipfit {

FrameCache::FrameCache(const VideoSource& video, int factor) : video_(video), factor_(factor) {
  constexpr double kMaxBytes = 160e6;
  const double frame_bytes = 1.5 * info().width * info().height / (factor * factor);
  capacity_ = static_cast<int>(std::clamp(kMaxBytes / frame_bytes, 2.0, 2000.0));
}

FrameStream FrameCache::forwards(FrameRange range) {
  range.last = std::min(range.last, static_cast<int>(info().frames.size()) - 1);
  std::shared_ptr<FrameReader> reader;
  return [this, range, reader]() mutable -> std::optional<VideoFrame> {
    if (range.first > range.last) return std::nullopt;
    const int index = range.first++;
    if (!reader) {
      if (const auto kept = frames_.find(index); kept != frames_.end()) return kept->second;
      constexpr int kMaxThreads = 4;  // Each holds several frames at their full size.
      reader =
          video_.read({index, range.last}, Decoding::exact, std::min(thread_limit(), kMaxThreads));
    }
    std::optional<VideoFrame> frame = reader->next();
    if (!frame) return frame;
    if (factor_ > 1) frame = shrunk(*frame, factor_);
    if (std::ssize(frames_) < capacity_) frames_.emplace(frame->index, *frame);
    return frame;
  };
}

// Decoders only go forwards, so blocks of frames are read and then given in reverse.
FrameStream FrameCache::backwards(FrameRange range) {
  return [this, range, block = std::vector<VideoFrame>()]() mutable -> std::optional<VideoFrame> {
    if (block.empty() && range.first <= range.last) {
      const int first = std::max(range.first, range.last - capacity_ + 1);
      if (!frames_.contains(first)) frames_.clear();  // The block takes the cache's memory.
      const FrameStream next = forwards({first, range.last});
      while (std::optional<VideoFrame> frame = next()) block.push_back(std::move(*frame));
      range.last = first - 1;
    }
    if (block.empty()) return std::nullopt;
    VideoFrame frame = std::move(block.back());
    block.pop_back();
    return frame;
  };
}

}  // namespace slipfit
