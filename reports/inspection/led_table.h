// The table and the summary of `slipfit leds`.
#pragma once

#include <string>
#include <vector>

#include "acquisition/video/video_source.h"
#include "tracking/leds/time_leds.h"

namespace slipfit {

// led,frame,state,u_frames: a row a switch, with the LEDs numbered from 1.
[[nodiscard]] std::string led_csv(const std::vector<TimedLed>& leds);

[[nodiscard]] std::string led_summary(const std::vector<TimedLed>& leds, const VideoInfo& video);

}  // namespace slipfit
