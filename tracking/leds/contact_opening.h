// Finds, frame by frame, the switch of an LED that the search saw roughly.
#pragma once

#include <optional>
#include <span>

#include "acquisition/video/video_source.h"
#include "tracking/evidence.h"
#include "tracking/leds/fade_fit.h"
#include "tracking/leds/led_light.h"
#include "tracking/leds/led_steps.h"

namespace slipfit {

struct ContactOpening {
  FadeEvidence fade;  // Its times are ticks.
  LedTrace trace;
};

// The last time near `step` that the LED leaves its old state: a contact may chatter before it
// opens for good. `patches` are cut to led_region(step.place). Empty if they show no such switch.
[[nodiscard]] std::optional<ContactOpening> find_opening(std::span<const LedPatch> patches,
                                                         const LedStep& step, const VideoInfo& info,
                                                         double frame_rate_hz);

// The fractional frame at which the clock of FrameEntry::tick reads `tick`.
[[nodiscard]] double frame_at_tick(const VideoInfo& info, double tick);

}  // namespace slipfit
