// Turns a decoder's picture, in any pixel format, into a VideoFrame as displayed.
#pragma once

#include <utility>

#include "acquisition/video/libav.h"
#include "acquisition/video/video_source.h"

namespace slipfit {

class FrameConverter {
 public:
  explicit FrameConverter(VideoFormat format) : format_(std::move(format)) {}

  // Planes that need no change are read in place. A picture of another size than the video's is
  // scaled to it and marked damaged, since its scale is in doubt.
  [[nodiscard]] VideoFrame convert(libav::Owner<AVFrame> picture);
  [[nodiscard]] VideoFrame blank() const;

 private:
  libav::Owner<AVFrame> in_readable_layout(libav::Owner<AVFrame> picture);

  VideoFormat format_;
  libav::Owner<SwsContext> scaler_;
};

}  // namespace slipfit
