// One launch on its own: its fit, its checks, what is wrong with it, and its verdict.
#pragma once

#include <vector>

#include "calibration/ladder/hearing.h"

namespace slipfit {

struct Judgement {
  Samples samples;
  // What is reported: at the stated rate and with the chosen law, but repaired, and with a push if
  // there was one.
  LaunchFit fit;
  std::vector<Candidate> candidates;  // The one that is believed comes first.
  std::vector<Check> checks;
  std::vector<Finding> findings;
  Verdict verdict = Verdict::inconclusive;
  double model_u = 0.0;     // What the doubt about the explanation adds to the uncertainty of mu.
  bool is_doubted = false;  // A check failed, or the track does not match its rig.
};

// Each test raises a false alarm with about the probability `chance`.
[[nodiscard]] Judgement judge_launch(Hearing hearing, double chance);

}  // namespace slipfit
