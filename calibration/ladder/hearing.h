// Which explanation of a launch is believed: the best-ranked one, unless physics or the other
// launches speak for another.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "calibration/ladder/diagnosis.h"

namespace slipfit {

struct Hearing {
  FirstFit first;
  std::vector<Candidate> candidates;  // The one that is believed comes first.
  Check speed;
};

// Empty if the launch cannot be fitted. It must outlive the result.
[[nodiscard]] std::optional<Hearing> hear_launch(const LadderLaunch& launch, double chance);

// One fault in a lab is likelier than two. Of those that some launch has, the one that suits the
// launches best is believed of every launch whose own data leave room for it.
void agree_on_a_fault(std::span<Hearing* const> hearings);

[[nodiscard]] inline bool is_of_the_clock(Suspect suspect) {
  return frees(suspect, Slot::rate_ratio);
}

}  // namespace slipfit
