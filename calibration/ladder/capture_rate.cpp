#include "calibration/ladder/capture_rate.h"

#include <algorithm>

#include "calibration/ladder/diagnosis.h"
#include "calibration/ladder/first_guess.h"

namespace slipfit {
namespace {

LadderLaunch retimed(LadderLaunch launch, double rate_ratio) {
  LaunchTrack& track = launch.track;
  track.frame_rate_hz = rate_ratio / frame_period_s(track);
  for (TrackPoint& point : track.points) point.time_s /= rate_ratio;
  for (std::optional<ContactTime>* contact : {&track.release, &track.detachment}) {
    if (!*contact) continue;
    (*contact)->time_s /= rate_ratio;
    (*contact)->u_s /= rate_ratio;
  }
  return launch;
}

std::optional<Estimate> best_single_rate(const LadderLaunch& launch) {
  constexpr double kChance = 1e-3;
  constexpr double kUsefulRelativeU = 0.2;
  // At a rate far from the true one, the plain fit that finds the landing and the spikes is poor.
  const auto guess = first_guesses(samples_of(launch), {Clock::any_rate}).front();
  if (!guess) return std::nullopt;
  const LadderLaunch nearer = retimed(launch, (*guess)[Slot::rate_ratio].value);
  const std::optional<FirstFit> first = first_fit(nearer);
  const auto fit = first ? fit_suspect(*first, Suspect::rate, kChance) : std::nullopt;
  if (!fit) return std::nullopt;
  const double rate_hz = nearer.track.frame_rate_hz;
  Estimate rate =
      estimate_of(Slot::rate_ratio, rate_hz * fit->value(Slot::rate_ratio),
                  rate_hz * fit->covariance.u(Slot::rate_ratio), fit->noise.degrees_of_freedom);
  if (!(rate.u < kUsefulRelativeU * rate.value)) return std::nullopt;
  return rate;
}

}  // namespace

SuggestedRate suggest_capture_rate(const LadderLaunch& launch) {
  const std::optional<Estimate> rate = best_single_rate(launch);
  if (!rate) return {};
  LadderLaunch trial = retimed(launch, rate->value * frame_period_s(launch.track));
  trial.rig.exclusions.clear();
  const Analysis analysis = analyze_ladder({&trial, 1});
  const bool changes =
      std::ranges::count(analysis.findings, FindingKind::rate_changes, &Finding::kind) > 0;
  return {changes ? std::nullopt : rate, changes};
}

}  // namespace slipfit
