// Measures one launch that the scan has found.
#pragma once

#include <cstddef>
#include <optional>

#include "tracking/leds/fade_fit.h"
#include "tracking/measure_recording.h"
#include "tracking/recording/launch_footage.h"

namespace slipfit {

// The most that one launch's frames may take.
inline constexpr std::size_t kClipBudgetBytes = std::size_t{280} << 20;

// The contacts' times and the readout shares are still to be filled in: every launch of a recording
// tells something of how its LEDs fade.
struct LaunchReading {
  MeasuredLaunch launch;
  std::optional<FadeEvidence> release;
  std::optional<FadeEvidence> detachment;
  std::optional<int> first_damaged_frame;
};

struct LaunchBudget {
  int decoders = 1;
  std::size_t evidence_bytes = 0;
};

// Throws InputError if the launch cannot be measured.
[[nodiscard]] LaunchReading measure_launch(const VideoSource& video, const FoundLaunch& found,
                                           const ClipPlan& plan, const MeasureOptions& options,
                                           const LaunchBudget& budget);

}  // namespace slipfit
