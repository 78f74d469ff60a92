// Turns numbered packets into pictures that carry those numbers.
#pragma once

#include <cstddef>
#include <vector>

#include "acquisition/video/stored_stream.h"

namespace slipfit {

struct Picture {
  int packet = 0;
  libav::Owner<AVFrame> frame;
  bool flawed = false;  // The decoder concealed a fault in it.
};

struct Decoded {
  std::vector<Picture> pictures;  // In display order.
  // The packet could not be read or decoded; with several threads, it may be an earlier one.
  bool failed = false;
};

enum class Effort { exact, unfiltered };  // Without the deblocking filter, pixels change a little.

class Decoder {
 public:
  // `stream` and `packets` must outlive this.
  Decoder(const StoredStream& stream, PacketReader& packets, Effort effort, int threads);

  // `only_if_needed`: leave the picture out unless others are predicted from it.
  [[nodiscard]] Decoded decode(int number, bool only_if_needed = false);
  // The pictures that are still held back. Decoding can then go on from any key packet.
  [[nodiscard]] Decoded drain();

 private:
  void attach_setups(int number);
  Decoded exchange(const AVPacket* packet);

  const StoredStream& stream_;
  PacketReader& packets_;
  libav::Owner<AVCodecContext> codec_;
  libav::Owner<AVPacket> packet_;
  std::size_t setups_attached_ = 0;
};

}  // namespace slipfit
