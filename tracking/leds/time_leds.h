// Times every switch of LEDs that the user points at, in any video.
#pragma once

#include <span>
#include <vector>

#include "acquisition/video/video_source.h"
#include "base/geometry.h"

namespace slipfit {

struct LedSwitch {
  double frame = 0.0;  // Fractional; frame k stands for the middle of its exposure.
  double u_frames = 0.0;
  bool comes_on = false;
};

struct TimedLed {
  Circle place;                     // In the first frame; the given pixel if nothing switched.
  std::vector<LedSwitch> switches;  // In order of time, on and off in turn.
};

// One result for each of `near`: pixels of the first frame, on an LED or just beside it. The
// camera may be hand-held. Throws InputError if a pixel lies outside the picture.
[[nodiscard]] std::vector<TimedLed> time_leds(const VideoSource& video,
                                              std::span<const Pixel> near);

}  // namespace slipfit
