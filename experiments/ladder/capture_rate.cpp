#include "experiments/ladder/capture_rate.h"

#include <algorithm>

#include "calibration/inference/estimate.h"
#include "calibration/validation/model_selection.h"
#include "experiments/ladder/first_guess.h"
#include "experiments/ladder/hypotheses.h"
#include "experiments/ladder/motion_rows.h"
#include "experiments/steps.h"

namespace slipfit::ladder {

SuggestedRate suggest_capture_rate(const Experiment& ladder, const Launch& launch) {
  constexpr double kSignificance = 1e-3;
  constexpr double kUsefulRelativeU = 0.2;
  const auto at_rate = [&](double rate_hz) {
    Launch trial{retimed(launch.measurement, rate_hz), launch.rig};
    trial.rig.exclusions.clear();
    return trial;
  };
  // At a rate far from the true one, the plain fit that finds the landing and the spikes is poor.
  const auto guess =
      first_guesses(samples_in_motion(problem_of(ladder, launch)), {Clock::any_rate}).front();
  if (!guess) return {};
  const double nearer_hz =
      launch.measurement.frame_rate_hz * (*guess)[Instrument::rate_ratio].value;
  const std::optional<InitialFit> initial = fit_launch(ladder, at_rate(nearer_hz)).fit;
  const auto fit = initial ? fit_hypothesis(*initial, another_rate(), kSignificance) : std::nullopt;
  if (!fit) return {};
  const Estimate rate =
      make_estimate("camera.frame_rate", "Hz", nearer_hz * fit->value(Instrument::rate_ratio),
                    nearer_hz * fit->covariance.u(Instrument::rate_ratio), fit->noise_degrees());

  const Launch trial = at_rate(rate.value);
  const Analysis analysis = analyze_launches(ladder, {&trial, 1});
  const bool changes =
      std::ranges::count(analysis.findings, FindingKind::rate_changes, &Finding::kind) > 0;
  return {!changes && rate.u < kUsefulRelativeU * rate.value ? std::optional(rate) : std::nullopt,
          changes};
}

}  // namespace slipfit::ladder
