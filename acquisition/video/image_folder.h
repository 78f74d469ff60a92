// A folder of numbered images, as a stream with one packet an image.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "acquisition/video/stored_stream.h"

namespace slipfit {

struct NumberedImage {
  std::int64_t number = 0;
  std::filesystem::path path;
};

// The folder's sequence, in numeric order, without stray files. Throws InputError if it holds none
// or several.
[[nodiscard]] std::vector<NumberedImage> list_images(const std::filesystem::path& folder);

// The images' numbers stand in for timestamps.
[[nodiscard]] StoredStream stream_of(const std::vector<NumberedImage>& images);

// `images` must outlive the reader.
[[nodiscard]] std::unique_ptr<PacketReader> read_images(const std::vector<NumberedImage>& images);

// From a file's first bytes; AV_CODEC_ID_NONE if it is no image.
[[nodiscard]] AVCodecID image_codec(std::string_view head);

}  // namespace slipfit
