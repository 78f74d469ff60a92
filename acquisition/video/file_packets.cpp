#include "acquisition/video/file_packets.h"

#include <limits>
#include <utility>

namespace slipfit {
namespace {

constexpr int kUnknownPlace = std::numeric_limits<int>::max();

}  // namespace

FilePackets::FilePackets(std::filesystem::path path, Demuxer demuxer,
                         const std::vector<StoredPacket>& packets)
    : path_(std::move(path)),
      demuxer_(std::move(demuxer)),
      packets_(packets),
      last_read_(kUnknownPlace) {}

bool FilePackets::read(int number, AVPacket& packet) {
  int key = number;
  while (key > 0 && !packets_[key].key) --key;
  if (number <= last_read_ || (key > last_read_ && !is_near(key) && !seeking_failed_)) {
    if (seek(key, packet)) {
      last_read_ = key;
    } else {
      seeking_failed_ |= key > 0;
      demuxer_ = open_demuxer(path_);
      last_read_ = -1;
    }
  }
  for (; last_read_ < number; ++last_read_) {
    if (!read_next(packet)) {
      last_read_ = kUnknownPlace;
      return false;
    }
  }
  return true;
}

bool FilePackets::read_next(AVPacket& packet) const {
  do {
    av_packet_unref(&packet);
    if (av_read_frame(demuxer_.input.get(), &packet) < 0) return false;
  } while (packet.stream_index != demuxer_.stream->index || packet.size == 0);
  return true;
}

bool FilePackets::is_near(int number) const {
  constexpr std::int64_t kCheaperThanSeekingBytes = 1 << 17;
  std::int64_t bytes = 0;
  for (int i = last_read_ + 1; i < number; ++i) {
    bytes += packets_[i].bytes;
    if (bytes > kCheaperThanSeekingBytes) return false;
  }
  return true;
}

bool FilePackets::seek(int key, AVPacket& packet) const {
  if (demuxer_.container == Container::gif) return false;  // It is read from its start.
  const StoredPacket& sought = packets_[key];
  const auto lands = [&](std::int64_t target, int flags) {
    return target != AV_NOPTS_VALUE &&
           av_seek_frame(demuxer_.input.get(), demuxer_.stream->index, target, flags) >= 0 &&
           read_up_to(sought, packet);
  };
  // Streams without an index find their footing at any byte; the others cannot.
  const bool unindexed = demuxer_.container == Container::transport_stream ||
                         (demuxer_.input->iformat->flags & AVFMT_NOTIMESTAMPS) != 0;
  if (unindexed && sought.position >= 0 && lands(sought.position, AVSEEK_FLAG_BYTE)) return true;
  return lands(sought.pts, AVSEEK_FLAG_BACKWARD) || lands(sought.dts, AVSEEK_FLAG_BACKWARD);
}

bool FilePackets::read_up_to(const StoredPacket& sought, AVPacket& packet) const {
  while (read_next(packet)) {
    switch (demuxer_.container) {
      case Container::avi:  // Their indexes point at headers, not at the packets.
      case Container::cine: {
        const bool cine = demuxer_.container == Container::cine;
        const std::int64_t found = cine ? packet.pts : packet.dts;
        const std::int64_t wanted = cine ? sought.pts : sought.dts;
        if (found >= wanted) return found == wanted && (cine || packet.size == sought.bytes);
        break;
      }
      case Container::mp4:  // An edit list can show the same bytes twice.
        if (packet.dts >= sought.dts)
          return packet.dts == sought.dts && packet.pos == sought.position;
        break;
      default:
        if (packet.pos >= sought.position) {
          return sought.position >= 0 && packet.pos == sought.position &&
                 packet.size == sought.bytes && packet.pts == sought.pts;
        }
    }
  }
  return false;
}

}  // namespace slipfit
