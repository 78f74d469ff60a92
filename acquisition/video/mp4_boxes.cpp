#include "acquisition/video/mp4_boxes.h"

#include <algorithm>
#include <fstream>

namespace slipfit {
namespace {

struct Span {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

std::uint64_t size_of(const std::filesystem::path& path) {
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(path, failure);
  return failure ? 0 : size;
}

std::string read_span(std::ifstream& file, Span span, std::size_t count) {
  std::string bytes(std::min<std::uint64_t>(count, span.end - span.begin), '\0');
  file.clear();
  file.seekg(static_cast<std::streamoff>(span.begin));
  file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  bytes.resize(file.gcount());
  return bytes;
}

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

// A box is its size in 4 bytes, its type in 4, and its contents. Size 1 means that 8 bytes of
// size follow, and size 0 that the box runs to the end (ISO/IEC 14496-12, 4.2).
std::optional<Span> find_box(std::ifstream& file, Span within, std::string_view type) {
  // A file written in fragments has two boxes a fragment, but what is sought comes before them.
  constexpr int kMostBoxes = 1000;
  for (int box = 0; box < kMostBoxes; ++box) {
    const std::string header = read_span(file, within, 16);
    if (header.size() < 8) break;
    std::uint64_t size = big_endian(header.substr(0, 4));
    const std::uint64_t header_size = size == 1 ? 16 : 8;
    if (size == 1) size = big_endian(header.substr(8));
    if (size == 0) size = within.end - within.begin;
    if (size < header_size || size > within.end - within.begin) break;
    if (header.substr(4, 4) == type) return Span{within.begin + header_size, within.begin + size};
    within.begin += size;
  }
  return std::nullopt;
}

}  // namespace

std::string file_bytes(const std::filesystem::path& path, std::int64_t offset, std::size_t count) {
  const auto size = static_cast<std::int64_t>(size_of(path));
  if (size == 0) return {};  // Also for a pipe or a device, where opening could block.
  const std::uint64_t begin =
      std::clamp<std::int64_t>(offset < 0 ? size + offset : offset, 0, size);
  std::ifstream file(path, std::ios::binary);
  return read_span(file, {begin, static_cast<std::uint64_t>(size)}, count);
}

std::optional<std::string> box_contents(const std::filesystem::path& path,
                                        std::initializer_list<std::string_view> types,
                                        std::size_t count) {
  std::optional<Span> span = Span{0, size_of(path)};
  if (span->end == 0) return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  for (const std::string_view type : types) {
    span = find_box(file, *span, type);
    if (!span) return std::nullopt;
  }
  return read_span(file, *span, count);
}

}  // namespace slipfit
