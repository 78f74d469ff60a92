// libav's headers, owners of its objects, and what differs between FFmpeg 5.1 and 8.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/base64.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <new>
#include <string>

namespace slipfit::libav {

struct Release {
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVCodecParameters* parameters) const { avcodec_parameters_free(&parameters); }
  void operator()(AVCodecParserContext* parser) const { av_parser_close(parser); }
  void operator()(AVFormatContext* input) const { avformat_close_input(&input); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
};

template <typename T>
using Owner = std::unique_ptr<T, Release>;

// Takes what one of libav's allocators returned.
template <typename T>
[[nodiscard]] Owner<T> own(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return Owner<T>(object);
}

// Without the prefix, a name such as "run:1.mp4" is taken for a protocol.
[[nodiscard]] inline std::string url_of(const std::filesystem::path& path) {
  return "file:" + path.string();
}

[[nodiscard]] inline std::string error_text(int code) {
  char text[AV_ERROR_MAX_STRING_SIZE] = {};
  av_strerror(code, text, sizeof text);
  return text;
}

[[nodiscard]] inline const AVPixFmtDescriptor& layout_of(const AVFrame& frame) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

// The nine numbers that turn or mirror a stream for display, or null.
[[nodiscard]] inline const std::int32_t* display_matrix(const AVStream& stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  const AVPacketSideData* entry =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  const std::uint8_t* bytes = entry != nullptr ? entry->data : nullptr;
  const std::size_t size = entry != nullptr ? entry->size : 0;
#else
  std::size_t size = 0;
  const std::uint8_t* bytes = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, &size);
#endif
  return size >= 9 * sizeof(std::int32_t) ? reinterpret_cast<const std::int32_t*>(bytes) : nullptr;
}

#ifdef AV_FRAME_FLAG_INTERLACED
[[nodiscard]] inline bool is_interlaced(const AVFrame& frame) {
  return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
}
[[nodiscard]] inline bool is_top_field_first(const AVFrame& frame) {
  return (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0;
}
#else
[[nodiscard]] inline bool is_interlaced(const AVFrame& frame) {
  return frame.interlaced_frame != 0;
}
[[nodiscard]] inline bool is_top_field_first(const AVFrame& frame) {
  return frame.top_field_first != 0;
}
#endif

}  // namespace slipfit::libav
