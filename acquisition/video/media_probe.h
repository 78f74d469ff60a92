// Asks libavformat what a file is.
#pragma once

#include <filesystem>

namespace slipfit {

// As is_media_file, except that the file's name never counts.
[[nodiscard]] bool has_media_contents(const std::filesystem::path& path);

}  // namespace slipfit
