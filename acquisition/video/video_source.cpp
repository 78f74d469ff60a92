#include "acquisition/video/video_source.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "acquisition/video/capture_rate.h"
#include "acquisition/video/file_packets.h"
#include "acquisition/video/frame_numbers.h"
#include "acquisition/video/image_folder.h"
#include "acquisition/video/packet_list.h"
#include "acquisition/video/picture_format.h"
#include "acquisition/video/stream_reader.h"
#include "acquisition/video/time_grid.h"
#include "acquisition/video/video_limits.h"
#include "base/input_error.h"

namespace slipfit {
namespace {

using Tags = std::map<std::string, std::string>;

void add_tags(const AVDictionary* dictionary, Tags& tags) {
  const AVDictionaryEntry* entry = nullptr;
  while ((entry = av_dict_get(dictionary, "", entry, AV_DICT_IGNORE_SUFFIX)) != nullptr) {
    tags.emplace(entry->key, entry->value);
  }
}

void require_decodable(const AVCodecParameters& codec, const std::filesystem::path& path) {
  if (std::int64_t{codec.width} * codec.height > kMostPicturePixels) {
    throw InputError(path.string(), "its pictures are larger than 8192 x 8192 pixels",
                     "Crop them to the rig");
  }
  if (avcodec_find_decoder(codec.codec_id) == nullptr) {
    throw InputError(path.string(),
                     std::string("the installed FFmpeg cannot decode its pictures (codec ") +
                         avcodec_get_name(codec.codec_id) + ")",
                     "Export them from the camera's software as H.264, uncompressed AVI or TIFF");
  }
}

// One a frame, or none if the stream's times are incomplete or run backwards. Where only decoding
// times are stored, as in AVI, they are the presentation times in another order.
std::vector<std::int64_t> frame_stamps(const StoredStream& stream) {
  std::vector<int> stored_order = stream.packet_of_frame;
  std::ranges::sort(stored_order);
  const auto stamps_of = [&](const std::vector<int>& numbers, std::int64_t StoredPacket::*time) {
    std::vector<std::int64_t> stamps;
    for (const int number : numbers) stamps.push_back(stream.packets[number].*time);
    if (stamps.front() == AV_NOPTS_VALUE || !std::ranges::is_sorted(stamps)) stamps.clear();
    return stamps;
  };
  std::vector<std::int64_t> stamps = stamps_of(stream.packet_of_frame, &StoredPacket::pts);
  return stamps.empty() ? stamps_of(stored_order, &StoredPacket::dts) : stamps;
}

void list_frames(const StoredStream& stream, double unit_s, VideoInfo& info) {
  std::vector<std::int64_t> stamps = frame_stamps(stream);
  stamps.resize(stream.packet_of_frame.size());
  const TimeGrid grid = fit_time_grid(stamps, unit_s, info.format.container == "gif");
  info.playback_rate_u_hz = grid.rate_u_hz;
  info.playback_rate_hz = grid.rate_hz;
  info.has_single_rate = grid.uniform;
  Finding gaps{.kind = FindingKind::timestamp_gap};
  for (int i = 0; i < std::ssize(stamps); ++i) {
    const StoredPacket& packet = stream.packets[stream.packet_of_frame[i]];
    const double elapsed = static_cast<double>(stamps[i]) - static_cast<double>(stamps[0]);
    info.frames.push_back({grid.ticks[i], packet.bytes, packet.key, elapsed * unit_s});
    if (i > 0 && grid.ticks[i] > grid.ticks[i - 1] + 1) gaps.frames.push_back(i);
  }
  gaps.figures["missing_frames"] = static_cast<double>(grid.ticks.back() + 1 - std::ssize(stamps));
  if (!gaps.frames.empty()) info.findings.push_back(std::move(gaps));
  info.hidden_frames =
      static_cast<int>(std::ranges::count(stream.packets, true, &StoredPacket::trimmed));
}

// What shows without decoding. Damage within pictures comes to light in VideoFrame::damaged.
void report_damage(const PacketList& list, VideoInfo& info) {
  const std::vector<StoredPacket>& packets = list.stream.packets;
  const auto corrupt = std::ranges::find(packets, true, &StoredPacket::corrupt);
  if (!list.cut && corrupt == packets.end()) return;
  int first_bad = static_cast<int>(info.frames.size());
  for (auto packet = corrupt; packet != packets.end(); ++packet) {
    if (packet->frame >= 0) first_bad = std::min(first_bad, packet->frame);
  }
  Finding damage{.kind = FindingKind::damaged_file,
                 .figures = {{"first_bad_frame", first_bad},
                             {"frames_read", static_cast<double>(info.frames.size())}}};
  if (list.frames_expected) {
    damage.figures["frames_expected"] = std::round(*list.frames_expected) - info.hidden_frames;
  }
  info.findings.push_back(std::move(damage));
}

class StoredVideo : public VideoSource {
 public:
  explicit StoredVideo(const std::filesystem::path& path) {
    info_.path = path;
    std::error_code failure;
    if (std::filesystem::is_directory(path, failure)) {
      open_folder();
    } else {
      open_file();
    }
    for (Finding& finding : info_.findings) finding.source = path.filename().string();
  }

  const VideoInfo& info() const override { return info_; }

  std::unique_ptr<FrameReader> read(FrameRange range, Decoding decoding,
                                    int threads) const override {
    return read_stream(list_.stream, borrow_packet_reader(), FrameConverter(info_.format), range,
                       decoding, threads);
  }

 private:
  void open_folder() {
    images_ = list_images(info_.path);
    list_.stream = stream_of(images_);
    require_decodable(*list_.stream.parameters, info_.path);
    idle_.push_back(read_images(images_));
    describe_pictures(first_picture(), {}, "images");
    list_frames(list_.stream, 1.0, info_);
    // The numbers give order and gaps, but no time.
    info_.playback_rate_hz = 0.0;
    for (FrameEntry& frame : info_.frames) frame.shown_s = 0.0;
    report_damage(list_, info_);
    find_capture_rate({}, info_);
  }

  void open_file() {
    Demuxer demuxer = open_demuxer(info_.path);
    require_decodable(*demuxer.stream->codecpar, info_.path);
    list_ = list_packets(demuxer, info_.path);
    Tags tags;
    add_tags(demuxer.input->metadata, tags);
    add_tags(demuxer.stream->metadata, tags);
    const StreamDisplay display = display_of(*demuxer.stream);
    const std::string names = demuxer.input->iformat->name;
    const bool timed = (demuxer.input->iformat->flags & AVFMT_NOTIMESTAMPS) == 0;
    const double unit_s = timed ? av_q2d(demuxer.stream->time_base) : 0.0;
    idle_.push_back(
        std::make_unique<FilePackets>(info_.path, std::move(demuxer), list_.stream.packets));
    describe_pictures(first_picture(), display, names.substr(0, names.find(',')));
    list_frames(list_.stream, unit_s, info_);
    report_damage(list_, info_);
    find_capture_rate(tags, info_);
  }

  libav::Owner<AVFrame> first_picture() {
    auto first = number_frames(list_.stream, *idle_.front(), list_.untimed_reordering);
    if (!first || list_.stream.packet_of_frame.empty()) {
      throw InputError(info_.path.string(),
                       "no picture in it can be decoded: it is damaged, cut short, encrypted, or "
                       "larger than 8192 x 8192 pixels",
                       "Copy it from the camera again");
    }
    return first;
  }

  void describe_pictures(const libav::Owner<AVFrame>& first, const StreamDisplay& display,
                         std::string container) {
    info_.format = format_of(*first, list_.stream.parameters->codec_id, display);
    info_.format.container = std::move(container);
    info_.width = displayed_size(info_.format).width;
    info_.height = displayed_size(info_.format).height;
    info_.readout_direction = readout_direction(info_.format);
    if (info_.format.interlaced) info_.findings.push_back({.kind = FindingKind::interlaced_video});
  }

  // Opening a long file's index takes milliseconds, so a reader hands its demuxer back.
  std::shared_ptr<PacketReader> borrow_packet_reader() const {
    std::unique_ptr<PacketReader> reader;
    if (const std::lock_guard lock(idle_mutex_); !idle_.empty()) {
      reader = std::move(idle_.back());
      idle_.pop_back();
    }
    if (!reader && !images_.empty()) reader = read_images(images_);
    if (!reader) {
      reader =
          std::make_unique<FilePackets>(info_.path, open_demuxer(info_.path), list_.stream.packets);
    }
    return {reader.release(), [this](PacketReader* returned) {
              const std::lock_guard lock(idle_mutex_);
              idle_.emplace_back(returned);
            }};
  }

  VideoInfo info_;
  std::vector<NumberedImage> images_;
  PacketList list_;
  mutable std::mutex idle_mutex_;
  mutable std::vector<std::unique_ptr<PacketReader>> idle_;
};

}  // namespace

std::unique_ptr<VideoSource> open_video(const std::filesystem::path& path) {
  return std::make_unique<StoredVideo>(path);
}

}  // namespace slipfit
