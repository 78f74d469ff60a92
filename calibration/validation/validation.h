// One launch on its own: its fit, its checks, what is wrong with it, and its verdict.
#pragma once

#include <vector>

#include "calibration/validation/model_selection.h"

namespace slipfit {

struct UnevenFriction {
  Estimate unevenness;
  std::optional<LaunchFit> constant;  // The fit without the friction field.
  std::optional<ConstantModelError> error;
};

struct Validation {
  Samples samples;
  // What is reported: of the experiment as it was stated, but repaired, and with a push if there
  // was one.
  LaunchFit fit;
  std::vector<Candidate> candidates;  // The selected one comes first.
  std::vector<Check> checks;
  std::vector<Finding> findings;  // The gravest first.
  Verdict verdict = Verdict::inconclusive;
  // What the doubt about the model adds to the uncertainty of each of the problem's measurands.
  std::vector<double> model_u;
  std::optional<UnevenFriction> uneven;  // If the problem has a friction field.
  bool is_doubted = false;               // A check failed, or the track does not match its rig.

  [[nodiscard]] const Problem& problem() const { return *samples.problem; }
  [[nodiscard]] const Candidate& selected() const { return candidates.front(); }
  [[nodiscard]] OwnEstimate headline(const LaunchFit& of) const {
    return own_estimate(problem(), problem().headline(), of);
  }
};

// The standard uncertainty of a value that may lie anywhere within `shift` of the reported one.
[[nodiscard]] double rectangular_u(double shift);

// Each test raises a false alarm with about the probability `significance`.
[[nodiscard]] Validation validate(Selection selection, double significance);

}  // namespace slipfit
