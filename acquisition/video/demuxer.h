// Opens a video file, and nothing else that the file may point to.
#pragma once

#include <filesystem>

#include "acquisition/video/stored_stream.h"

namespace slipfit {

// Formats that hold their own pictures. Playlists (concat, hls, dash) would open other files.
inline constexpr const char* kVideoFormats =
    "mov,matroska,avi,cine,gif,mpegts,mpeg,mxf,asf,flv,ogg,nut,ivf,dv,yuv4mpegpipe,h264,hevc,m4v,"
    "mpegvideo,mjpeg";

enum class Container { mp4, avi, cine, gif, matroska, transport_stream, other };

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
