// From a file's bytes to UTF-8 text, whichever editor or spreadsheet saved it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace slipfit {

// Throws InputError if the file cannot be read, or holds more than `most_mib` MiB.
[[nodiscard]] std::string read_bytes(const std::filesystem::path& path, std::size_t most_mib);

struct DecodedText {
  std::string text;      // UTF-8 with no byte-order mark; every line ends in a plain line feed.
  std::string encoding;  // As iconv names it.
};

// Reads UTF-8, UTF-16 and UTF-32, and the Western and Cyrillic code pages of Windows. Other code
// pages keep their numbers, and lose only their letters. Empty if the bytes are no text.
[[nodiscard]] std::optional<DecodedText> decode_text(std::string_view bytes);

}  // namespace slipfit
