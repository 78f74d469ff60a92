#include "calibration/ladder/first_fit.h"

#include <algorithm>
#include <utility>

#include "calibration/ladder/drops.h"
#include "calibration/ladder/first_guess.h"
#include "calibration/ladder/outliers.h"

namespace slipfit {
namespace {

// The landing is told by the ball's place, not by the time, which may be at fault. This share of
// the way is left out before it, for errors of scale and the blur of the landing's own frame.
constexpr double kLandingMargin = 0.02;

// Whether any samples were cut.
bool cut_at_landing(Samples& samples, FrictionLaw law, std::span<const Parameter> parameters) {
  const std::vector<double> values = values_of(parameters);
  const LadderMotion<double> motion(ladder_of<double>(samples.launch->rig, law, values),
                                    kLadderFitAccuracy);
  if (motion.outcome() != LadderMode::lands) return false;
  const double moved_m = (1.0 - kLandingMargin) * (motion.end().xi_m - motion.xi_m(0.0));
  const double last_m = measured_displacement_m<double>(values, moved_m);
  const std::vector<double> smooth = median_filtered(samples.all);
  const auto beyond =
      std::find_if(smooth.begin() + 1, smooth.end(), [&](double x) { return x > last_m; });
  samples.all.resize(beyond - smooth.begin());
  return beyond != smooth.end();
}

std::optional<LaunchFit> fit_without_gross_errors(const Samples& samples,
                                                  std::vector<Parameter> guess) {
  Assumptions assumptions{.law = law_of(samples.launch->rig),
                          .set_aside = std::vector<bool>(samples.size(), false)};
  const std::optional<LaunchFit> unfitted =
      fit_at_sigma(samples, assumptions, guess, samples.least_sigma_m, {.max_iterations = 0});
  if (!unfitted) return std::nullopt;
  assumptions.set_aside = find_spikes(samples, unfitted->residuals_m);
  assumptions.drops = find_sharp_drops(samples, assumptions.set_aside);
  return fit_from_guess(samples, std::move(assumptions), std::move(guess));
}

}  // namespace

std::optional<FirstFit> first_fit(const LadderLaunch& launch) {
  Samples samples = samples_of(launch);
  const std::vector<std::optional<std::vector<Parameter>>> guesses =
      first_guesses(samples, {Clock::stated, Clock::any_rate});
  const std::optional<std::vector<Parameter>>& guess = guesses.front();
  if (!guess) return std::nullopt;
  const FrictionLaw law = law_of(launch.rig);
  // A wrong rate gives a wrong mu, and with less friction the body lands further out.
  for (const auto& either : guesses) {
    if (either) cut_at_landing(samples, law, *either);
  }
  if (samples.size() < kFewestSamples) return std::nullopt;
  std::optional<LaunchFit> fit = fit_without_gross_errors(samples, *guess);
  // The guess of where such a track began is rough, and so was the landing's place.
  if (fit && launch.track.starts_after_release && cut_at_landing(samples, law, fit->parameters())) {
    if (samples.size() < kFewestSamples) return std::nullopt;
    fit = fit_without_gross_errors(samples, fit->parameters());
  }
  if (!fit) return std::nullopt;
  return FirstFit{std::move(samples), std::move(*fit), *guess, guesses.back()};
}

}  // namespace slipfit
