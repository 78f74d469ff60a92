// Finds which packet holds which frame, so that frames count as a player shows them.
#pragma once

#include "acquisition/video/stored_stream.h"

namespace slipfit {

// Fills in `order`, `frame`, `second_field`, `packet_of_frame` and `strict`, and returns the first
// picture that decodes, or null. As a rule only that one is decoded. The whole stream is where
// nothing else tells the order: B-frames without times, or packets that are not whole pictures.
[[nodiscard]] libav::Owner<AVFrame> number_frames(StoredStream& stream, PacketReader& packets,
                                                  bool untimed_reordering);

}  // namespace slipfit
