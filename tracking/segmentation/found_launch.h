// Judges whether a ball's travel is a launch, and which LED steps belong to it.
#pragma once

#include <optional>
#include <span>

#include "acquisition/config/rig.h"
#include "tracking/image/previews.h"
#include "tracking/leds/led_steps.h"
#include "tracking/segmentation/ball_path.h"

namespace slipfit {

// From release to detachment, in sqrt(L / g). The paper's rig takes 1.4 to 2.9.
inline constexpr double kLongestFalls = 8.0;

// What the search knows before it starts.
struct SearchSettings {
  PreviewScale scale;
  Rig::Hints hints;
  double fall_frames = 0.0;   // sqrt(L / g), the time scale of the fall.
  double length_radii = 0.0;  // L, in radii of the lower ball.
  bool has_contacts = true;   // Otherwise no LED is looked for.
};

struct FoundLaunch {
  FrameRange frames;  // From before the release to the landing; may reach beyond the recording.
  RoughPath path;
  std::optional<LedStep> release;
  std::optional<LedStep> detachment;
};

// Empty unless the ball gathers speed as the end of a falling rod does.
[[nodiscard]] std::optional<FoundLaunch> as_launch(const RoughPath& path,
                                                   std::span<const LedStep> steps,
                                                   const SearchSettings& settings);

// From a little before LED 1's step to the landing, which soon follows LED 2's.
[[nodiscard]] FrameRange frames_about(int release_frame, int detach_frame,
                                      const SearchSettings& settings);

}  // namespace slipfit
