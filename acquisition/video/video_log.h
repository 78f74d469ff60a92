// libav's log, which belongs to the whole process.
#pragma once

namespace slipfit {

// Faults become findings and errors, so libav's own remarks would only clutter standard error.
void silence_video_log();

}  // namespace slipfit
