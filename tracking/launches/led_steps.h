// Finds, in previews, small spots that turn bright or dark at once and stay so.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "acquisition/geometry.h"
#include "tracking/launches/previews.h"

namespace slipfit {

// What may be an LED switching. Only the ball's motion can tell that it is one of the rig's.
struct LedStep {
  Circle place;   // In pixels of the whole picture.
  int frame = 0;  // Good to a preview or two.
  bool comes_on = false;
  double strength = 0.0;  // Large for a big, bright, clean step; comparable within a recording.
};

// A step is judged by this many previews on either side, as far as there are any.
inline constexpr std::size_t kStepContextPreviews = 10;

// The steps that begin just after previews[at]. Near `hints`, fainter and untidier ones count too.
[[nodiscard]] std::vector<LedStep> find_led_steps(std::span<const Preview> previews, std::size_t at,
                                                  const PreviewScale& scale,
                                                  std::span<const Pixel> hints);

// Allows for a swaying camera, and for a click beside the LED.
[[nodiscard]] bool is_at(const LedStep& step, Pixel place, const PreviewScale& scale);

}  // namespace slipfit
