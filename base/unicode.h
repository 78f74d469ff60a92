// Unicode's forms of text, by ICU.
#pragma once

#include <string>
#include <string_view>

namespace slipfit {

// Full-width forms, and spaces of any width, become the ordinary characters.
[[nodiscard]] std::string with_plain_widths(std::string_view text);

// Bytes that are no UTF-8, as a file's name may hold, become U+FFFD.
[[nodiscard]] std::string valid_utf8(std::string_view text);

}  // namespace slipfit
