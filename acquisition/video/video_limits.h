// The largest video that is read. Both are far above what cameras write.
#pragma once

#include <cstddef>
#include <cstdint>

namespace slipfit {

inline constexpr std::int64_t kMostPicturePixels = std::int64_t{8192} * 8192;
inline constexpr std::size_t kMostVideoFrames = 5'000'000;  // Nearly six hours at 240 frames/s.

}  // namespace slipfit
