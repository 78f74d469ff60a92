// Opens a video file, and nothing else that the file may point to.
#pragma once

#include <filesystem>

#include "acquisition/video/stored_stream.h"

namespace slipfit {

enum class Container { mp4, avi, cine, matroska, transport_stream, other };

struct Demuxer {
  libav::Owner<AVFormatContext> input;
  AVStream* stream = nullptr;  // The video.
  Container container = Container::other;
};

// Timestamps are as stored: libav makes none up. Throws InputError.
[[nodiscard]] Demuxer open_demuxer(const std::filesystem::path& path);

// Whether the codec can store pictures in another order than they are shown in.
[[nodiscard]] bool may_reorder(AVCodecID codec);

}  // namespace slipfit
