// Decodes a range of frames, from the key frame before it, and marks the damaged ones.
#pragma once

#include <memory>

#include "acquisition/video/frame_converter.h"
#include "acquisition/video/stored_stream.h"
#include "acquisition/video/video_source.h"

namespace slipfit {

// `stream` must outlive the reader.
[[nodiscard]] std::unique_ptr<FrameReader> read_stream(const StoredStream& stream,
                                                       std::shared_ptr<PacketReader> packets,
                                                       FrameConverter converter, FrameRange range,
                                                       Decoding decoding, int threads);

}  // namespace slipfit
