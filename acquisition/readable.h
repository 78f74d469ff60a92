#pragma once

#include <filesystem>

namespace slipfit {

// Throws InputError unless `path` is a folder, or an ordinary file with something in it.
void check_is_readable(const std::filesystem::path& path);

}  // namespace slipfit
