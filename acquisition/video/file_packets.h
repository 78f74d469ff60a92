// Reads any packet of a video file by its number.
#pragma once

#include <filesystem>
#include <vector>

#include "acquisition/video/demuxer.h"
#include "acquisition/video/stored_stream.h"

namespace slipfit {

// Where a seek lands differs between containers and versions of libav. So it is never trusted:
// the packet found there must be the one that was listed, or the file is read from its start.
class FilePackets : public PacketReader {
 public:
  // `demuxer` may stand anywhere. `packets` must outlive this.
  FilePackets(std::filesystem::path path, Demuxer demuxer,
              const std::vector<StoredPacket>& packets);
  [[nodiscard]] bool read(int number, AVPacket& packet) override;

 private:
  bool read_next(AVPacket& packet) const;
  bool is_near(int number) const;
  bool seek(int key, AVPacket& packet) const;
  bool read_up_to(const StoredPacket& sought, AVPacket& packet) const;

  std::filesystem::path path_;
  Demuxer demuxer_;
  const std::vector<StoredPacket>& packets_;
  int last_read_;  // Past every packet while the demuxer's place is unknown.
  bool seeking_failed_ = false;
};

}  // namespace slipfit
