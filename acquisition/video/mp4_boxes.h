// Reads the parts of an MP4 or QuickTime file that libav passes over.
#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace slipfit {

// Up to `count` bytes from `offset`; a negative one counts from the end of the file.
[[nodiscard]] std::string file_bytes(const std::filesystem::path& path, std::int64_t offset,
                                     std::size_t count);

// The first `count` bytes within the box at `types`, as in {"moov", "udta"}. Empty if there is no
// such box, or if it is cut short.
[[nodiscard]] std::optional<std::string> box_contents(const std::filesystem::path& path,
                                                      std::initializer_list<std::string_view> types,
                                                      std::size_t count);

}  // namespace slipfit
