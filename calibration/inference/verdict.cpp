#include "calibration/inference/verdict.h"

#include <cmath>

namespace slipfit {
namespace {

// Launches may differ in friction, and a tilt test measures static friction: neither is the
// model's fault.
bool tests_the_model(CheckKind kind) {
  return kind != CheckKind::other_launches && kind != CheckKind::reference;
}

}  // namespace

Check judged(Check check, double limit, double useful_error) {
  check.smallest_seen = limit * check.u_validation;
  if (std::abs(check.model - check.measured) > check.smallest_seen) {
    check.outcome = tests_the_model(check.kind) ? CheckOutcome::failed : CheckOutcome::differs;
  } else {
    check.outcome =
        check.smallest_seen <= useful_error ? CheckOutcome::passed : CheckOutcome::no_power;
  }
  return check;
}

Verdict verdict_from(std::span<const Check> checks) {
  Verdict verdict = Verdict::inconclusive;
  for (const Check& check : checks) {
    if (check.outcome == CheckOutcome::failed) return Verdict::inconsistent;
    // Staying under the frictionless speed is necessary, but no evidence for the model.
    const bool supports = tests_the_model(check.kind) && check.kind != CheckKind::speed_limit;
    if (supports && check.outcome == CheckOutcome::passed) verdict = Verdict::consistent;
  }
  return verdict;
}

Verdict verdict_from(std::span<const LaunchResult> launches) {
  int lead = 0;
  for (const LaunchResult& launch : launches) {
    if (!launch.pooled) continue;
    if (launch.verdict == Verdict::inconsistent) return Verdict::inconsistent;
    lead += launch.verdict == Verdict::consistent ? 1 : -1;
  }
  return lead > 0 ? Verdict::consistent : Verdict::inconclusive;
}

}  // namespace slipfit
