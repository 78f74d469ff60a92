// Tells from an LED's brightness in each frame when it is lit.
#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "base/geometry.h"

namespace slipfit {

struct LedReading {
  int frame = 0;
  float level = 0.0F;
  // The lower and the upper quartile of their R, G and B, above the whole picture's mean level:
  // that follows the camera's exposure.
  cv::Vec6f surroundings;
};

[[nodiscard]] LedReading read_led(int frame, const cv::Mat& rgb, const Circle& led,
                                  float scene_level);

// Frames in which the LED keeps one state.
struct LedState {
  FrameRange frames;
  bool is_lit = false;
};

// Lit and dark in turn; empty if the LED never switches. Frames in which something covers the LED
// change no state, and belong to none if they fall between two.
[[nodiscard]] std::vector<LedState> find_led_states(std::span<const LedReading> readings);

}  // namespace slipfit
