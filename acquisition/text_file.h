// From a file's bytes to UTF-8 text, whichever editor or spreadsheet saved it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace slipfit {

// Throws InputError if the file cannot be read, or holds more than `max_mib` MiB.
[[nodiscard]] std::string read_bytes(const std::filesystem::path& path, std::size_t max_mib);

struct DecodedText {
  std::string text;  // UTF-8 with no byte-order mark; every line ends in a plain line feed.
  std::string encoding;
};

// Goes by the byte-order mark, or else reads UTF-8, or else Windows-1252. Empty if the bytes are
// none of these.
[[nodiscard]] std::optional<DecodedText> decode_text(std::string_view bytes);

}  // namespace slipfit
