// Tells a launch's two LEDs from lamps, glints and whatever a hand uncovers.
#pragma once

#include <span>

#include "tracking/segmentation/found_launch.h"

namespace slipfit {

// Sets the launch's release and detachment to those of `steps`, if any, that fit its ball's path.
void choose_leds(FoundLaunch& launch, std::span<const LedStep> steps,
                 const SearchSettings& settings);

}  // namespace slipfit
