// Refits a launch with each usual suspect freed, and ranks them by what they explain.
#pragma once

#include <vector>

#include "calibration/ladder/first_fit.h"

namespace slipfit {

enum class Suspect {
  plain,
  rate,
  ramp,
  push,
  coulomb,
  viscous,
  stribeck,
  separate,  // The wall's friction is not the floor's.
  angle,
  scale,
  release,
  rate_and_push,  // The one pair that is tried, and only if no single suspect will do.
};

[[nodiscard]] const char* name_of(Suspect suspect);

// Empty unless the suspect is a friction law.
[[nodiscard]] std::optional<FrictionLaw> law_of(Suspect suspect);

// The slots that a suspect frees.
[[nodiscard]] std::vector<std::size_t> slots_of(Suspect suspect);
[[nodiscard]] bool frees(Suspect suspect, std::size_t slot);

struct Candidate {
  Suspect suspect = Suspect::plain;
  LaunchFit fit;            // All of a launch's candidates have the same sigma.
  double chi_square = 0.0;  // With a charge for each repair.
  // Plus the gain that its freedom could have by chance, so only a significant one beats `plain`.
  double score = 0.0;
  double noise_doubt = 0.0;  // The part of the score that is due to a poorly known noise level.

  [[nodiscard]] double score_if_noise_known() const { return score - noise_doubt; }
};

// Scores closer than this (odds of 7 to 1) do not decide between two explanations.
inline constexpr double kUndecidedScore = 4.0;

// One suspect on its own feet: from a new guess, with its own noise level and its own repairs.
[[nodiscard]] std::optional<LaunchFit> fit_suspect(const FirstFit& first, Suspect suspect,
                                                   double chance);

// Best first; `plain` is always among them. A sound launch has another one first, or gets a given
// kind of repair, with about the probability `chance` for each.
[[nodiscard]] std::vector<Candidate> rank_suspects(const FirstFit& first, double chance);

// Whether anything but noise and small optical errors is left in the residuals.
[[nodiscard]] Check check_pattern(const Samples& samples, const LaunchFit& fit, double chance);

}  // namespace slipfit
