// A launch's frames, with what was found drawn on.
#pragma once

#include <cstddef>

#include "reports/html/sections.h"

namespace slipfit {

// The scene and the close-ups to step through. Where the pictures would take more than
// `max_bytes`, fewer are shown. Empty if the launch was not measured from a video.
[[nodiscard]] ReportPart frames_part(const Run& run, std::size_t index, std::size_t max_bytes);

}  // namespace slipfit
