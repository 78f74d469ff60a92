// The compressed pictures of a video, whether they lie in one file or in a folder of images.
#pragma once

#include <cstdint>
#include <vector>

#include "acquisition/video/libav.h"

namespace slipfit {

inline constexpr int kLongestBRun = 16;  // Of B-frames in a row, which is what encoders allow.

struct StoredPacket {
  std::int64_t pts = AV_NOPTS_VALUE;  // When it is shown, and when decoded, on the stream's clock.
  std::int64_t dts = AV_NOPTS_VALUE;
  std::int64_t position = -1;  // In the file.
  int bytes = 0;
  bool key = false;
  bool trimmed = false;  // By an edit list. Others may be predicted from it all the same.
  bool corrupt = false;
  // What `number_frames` adds.
  std::int64_t order = 0;     // Pictures leave the decoder in this order.
  int frame = -1;             // Or -1 if it is not shown.
  bool second_field = false;  // It completes the picture of the packet before.
};

// A palette or a codec header that holds from `packet` on. A demuxer hands it over only once.
struct CodecSetup {
  int packet = 0;
  AVPacketSideDataType type = AV_PKT_DATA_PALETTE;
  std::vector<std::uint8_t> bytes;
};

struct StoredStream {
  libav::Owner<AVCodecParameters> parameters;
  std::vector<StoredPacket> packets;  // In decoding order.
  std::vector<CodecSetup> setups;
  std::vector<int> packet_of_frame;
  // Whether the decoder may give up at the slightest fault, which is how most codecs report
  // damage. Not so for a writer that bends the standard in every picture.
  bool strict = false;
};

class PacketReader {
 public:
  virtual ~PacketReader() = default;
  // Packets may be asked for in any order, but rising is fastest. False if it cannot be read.
  [[nodiscard]] virtual bool read(int number, AVPacket& packet) = 0;
};

}  // namespace slipfit
