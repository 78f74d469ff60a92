#include "acquisition/video/video_source.h"

#include <algorithm>
#include <cmath>

#include "acquisition/input_error.h"
#include "acquisition/video/libav.h"

namespace slipfit {
namespace {

using libav::own;
using libav::Owner;

Owner<AVFormatContext> open_input(const std::filesystem::path& path) {
  libav::silence_log();
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  av_dict_set(&options, "format_whitelist", "mov,avi,matroska", 0);
  AVFormatContext* input = nullptr;
  const int status = avformat_open_input(&input, libav::url_of(path).c_str(), nullptr, &options);
  av_dict_free(&options);
  if (status < 0) throw InputError(path.string(), "it is no video", "Give an MP4, MOV or AVI file");
  return own(input);
}

class FileReader : public FrameReader {
 public:
  FileReader(const VideoInfo& info, int stream, const std::vector<std::int64_t>& stamps,
             FrameRange range, Decoding decoding, int threads)
      : input_(open_input(info.path)),
        stream_(stream),
        stamps_(stamps),
        range_(range),
        decoding_(decoding) {
    const AVCodecParameters* parameters = input_->streams[stream]->codecpar;
    decoder_ = own(avcodec_alloc_context3(avcodec_find_decoder(parameters->codec_id)));
    avcodec_parameters_to_context(decoder_.get(), parameters);
    decoder_->thread_count = threads;
    if (decoding == Decoding::coarse) {
      decoder_->skip_loop_filter = AVDISCARD_ALL;
      decoder_->skip_frame = AVDISCARD_NONREF;
    }
    avcodec_open2(decoder_.get(), nullptr, nullptr);
    const int first = std::clamp(range.first, 0, static_cast<int>(stamps.size()) - 1);
    av_seek_frame(input_.get(), stream, stamps[first], AVSEEK_FLAG_BACKWARD);
  }

  std::optional<VideoFrame> next() override {
    for (;;) {
      auto frame = own(av_frame_alloc());
      const int status = avcodec_receive_frame(decoder_.get(), frame.get());
      if (status == AVERROR(EAGAIN)) {
        feed();
        continue;
      }
      if (status < 0) return std::nullopt;
      const int index = static_cast<int>(
          std::lower_bound(stamps_.begin(), stamps_.end(), frame->pts) - stamps_.begin());
      if (index > range_.last) return std::nullopt;
      if (index >= range_.first) return in_place(std::move(frame), index);
    }
  }

 private:
  void feed() {
    const auto packet = own(av_packet_alloc());
    if (av_read_frame(input_.get(), packet.get()) < 0) {
      avcodec_send_packet(decoder_.get(), nullptr);
    } else if (packet->stream_index == stream_ &&
               (decoding_ != Decoding::key_frames || (packet->flags & AV_PKT_FLAG_KEY) != 0)) {
      avcodec_send_packet(decoder_.get(), packet.get());
    }
  }

  VideoFrame in_place(Owner<AVFrame> frame, int index) const {
    if (frame->format != AV_PIX_FMT_YUV420P && frame->format != AV_PIX_FMT_YUVJ420P) {
      throw InputError(input_->url, "its pixel format is not supported", "Convert it to yuv420p");
    }
    const cv::Size half((frame->width + 1) / 2, (frame->height + 1) / 2);
    VideoFrame result{.index = index};
    result.luma = cv::Mat(frame->height, frame->width, CV_8UC1, frame->data[0], frame->linesize[0]);
    result.cb = cv::Mat(half, CV_8UC1, frame->data[1], frame->linesize[1]);
    result.cr = cv::Mat(half, CV_8UC1, frame->data[2], frame->linesize[2]);
    result.coding.full_range = frame->color_range == AVCOL_RANGE_JPEG;
    result.storage = std::move(frame);
    return result;
  }

  Owner<AVFormatContext> input_;
  Owner<AVCodecContext> decoder_;
  int stream_;
  const std::vector<std::int64_t>& stamps_;
  FrameRange range_;
  Decoding decoding_;
};

class VideoFile : public VideoSource {
 public:
  explicit VideoFile(const std::filesystem::path& path) {
    const auto input = open_input(path);
    stream_ = av_find_best_stream(input.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    if (stream_ < 0) throw InputError(path.string(), "it has no video stream", "Give a video");
    const AVStream& stream = *input->streams[stream_];
    info_ = {.path = path, .width = stream.codecpar->width, .height = stream.codecpar->height};
    for (auto packet = own(av_packet_alloc()); av_read_frame(input.get(), packet.get()) >= 0;
         av_packet_unref(packet.get())) {
      if (packet->stream_index != stream_ || (packet->flags & AV_PKT_FLAG_DISCARD) != 0) continue;
      info_.frames.push_back({packet->pts, packet->size, (packet->flags & AV_PKT_FLAG_KEY) != 0});
    }
    if (info_.frames.empty()) throw InputError(path.string(), "it has no frames", "Give a video");
    std::ranges::sort(info_.frames, {}, &FrameEntry::tick);
    for (FrameEntry& frame : info_.frames) {
      stamps_.push_back(frame.tick);
      frame.tick = static_cast<std::int64_t>(stamps_.size()) - 1;
    }
    info_.playback_rate_hz = av_q2d(stream.avg_frame_rate);
    if (info_.playback_rate_hz >= 100.0) info_.capture_rate_hz = info_.playback_rate_hz;
  }

  const VideoInfo& info() const override { return info_; }
  std::unique_ptr<FrameReader> read(FrameRange range, Decoding decoding,
                                    int threads) const override {
    return std::make_unique<FileReader>(info_, stream_, stamps_, range, decoding, threads);
  }

 private:
  VideoInfo info_;
  int stream_ = 0;
  std::vector<std::int64_t> stamps_;
};

}  // namespace

std::unique_ptr<VideoSource> open_video(const std::filesystem::path& path) {
  return std::make_unique<VideoFile>(path);
}

}  // namespace slipfit
