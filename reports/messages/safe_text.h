// Keeps users' text as text, wherever it is shown.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace slipfit {

// Valid UTF-8 on one line, harmless on a terminal: line ends and tabs become spaces, and broken
// bytes, control characters and direction overrides become U+FFFD.
[[nodiscard]] std::string printable(std::string_view text);

// The same for the content or a quoted attribute of HTML or SVG. Line ends and tabs stay.
[[nodiscard]] std::string escaped(std::string_view text);

// The columns that printable text takes on a terminal.
[[nodiscard]] std::size_t display_width(std::string_view text);

// Printable, and cut to `width` columns by an ellipsis in its middle, since file names tend to
// differ at their ends.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t width);

// Printable lines of at most `width` columns, each ended. The first follows `lead`, and the rest
// are indented as far.
[[nodiscard]] std::string wrapped(std::string_view lead, std::string_view text,
                                  std::size_t width = 79);

// "data:image/jpeg;base64,...".
[[nodiscard]] std::string data_url(std::string_view media_type,
                                   std::span<const std::uint8_t> bytes);

}  // namespace slipfit
