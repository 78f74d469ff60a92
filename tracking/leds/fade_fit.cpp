#include "tracking/leds/fade_fit.h"

#include <algorithm>
#include <cmath>

namespace slipfit {
namespace {

constexpr std::size_t kDecays = 14;
constexpr std::size_t kExposures = 7;
constexpr double kShortestDecayFrames = 0.015;
constexpr double kLongestDecayFrames = 1.3;
constexpr double kLongestDecaySeconds = 0.0055;
constexpr double kShortestExposureFrames = 0.15;
constexpr double kTimeStepFrames = 0.04;
constexpr int kMaxTimeSteps = 400;          // For a switch within a long gap.
constexpr double kChanceOfOwnDecay = 0.1;   // That an LED fades unlike the others.
constexpr double kModelErrorFrames = 0.06;  // The camera's tone curve is not quite sRGB.

// The mean of the old state's share over an exposure whose middle is `delay` after the switch.
double expected_share(double delay, double decay, double exposure) {
  const double opens = delay - exposure / 2.0;
  const double closes = delay + exposure / 2.0;
  if (closes <= 0.0) return 1.0;
  if (opens > 10.0 * decay) return 0.0;
  const double fading = (opens > 0.0 ? std::exp(-opens / decay) : 1.0) - std::exp(-closes / decay);
  return (std::max(-opens, 0.0) + decay * fading) / exposure;
}

// Student's t with 4 degrees of freedom, so that a covered LED costs one frame only. The scale
// is that of compression: larger in bright frames, and largest in those that are half lit.
double likelihood_of(const FadeSample& sample, double share) {
  constexpr double kCleanSigma = 0.012;
  const double usual = kCleanSigma + 0.05 * share + 0.08 * share * (1.0 - share);
  const double variance = usual * usual + sample.sigma * sample.sigma;
  const double miss = sample.old_share - share;
  const double spread = 1.0 + miss * miss / (4.0 * variance);
  return kCleanSigma / (spread * spread * std::sqrt(spread * variance));
}

FadeEvidence::Cell weigh_times(std::span<const FadeSample> samples, double decay, double exposure) {
  const double first = samples.front().time - 0.5;
  const double span = samples.back().time - first;
  const int steps = std::min(static_cast<int>(span / kTimeStepFrames), kMaxTimeSteps);
  double sum = 0.0;
  double first_moment = 0.0;
  double second_moment = 0.0;
  for (int step = 0; step <= steps; ++step) {
    const double offset = step * span / steps;
    double likelihood = 1.0;
    for (const FadeSample& sample : samples) {
      likelihood *=
          likelihood_of(sample, expected_share(sample.time - first - offset, decay, exposure));
    }
    sum += likelihood;
    first_moment += likelihood * offset;
    second_moment += likelihood * offset * offset;
  }
  if (sum <= 0.0) return {};
  const double mean = first_moment / sum;
  return {sum, first + mean, std::max(0.0, second_moment / sum - mean * mean)};
}

// For each exposure, the likelihood's mean over all decays.
std::vector<double> over_decays(const FadeEvidence& evidence) {
  std::vector<double> means(kExposures, 0.0);
  for (std::size_t cell = 0; cell < evidence.cells.size(); ++cell) {
    means[cell / kDecays] += evidence.cells[cell].likelihood / kDecays;
  }
  return means;
}

// The likelihood of one switch, given the recording's decay and exposure.
std::vector<double> given_shared(const FadeEvidence& evidence) {
  const std::vector<double> own = over_decays(evidence);
  std::vector<double> likelihoods;
  for (std::size_t cell = 0; cell < evidence.cells.size(); ++cell) {
    likelihoods.push_back((1.0 - kChanceOfOwnDecay) * evidence.cells[cell].likelihood +
                          kChanceOfOwnDecay * own[cell / kDecays]);
  }
  return likelihoods;
}

// `shared` is the product of all switches' likelihoods, each raised to `power`.
SwitchTime posterior_time(const FadeEvidence& evidence, const std::vector<double>& shared,
                          double power) {
  const std::vector<double> own = given_shared(evidence);
  std::vector<double> from_others(shared.size());
  std::vector<double> of_exposure(kExposures, 0.0);
  for (std::size_t cell = 0; cell < shared.size(); ++cell) {
    from_others[cell] = own[cell] > 0.0 ? shared[cell] / std::pow(own[cell], power) : 0.0;
    of_exposure[cell / kDecays] += from_others[cell] / kDecays;
  }
  std::vector<double> weights(shared.size());
  double sum = 0.0;
  double mean = 0.0;
  for (std::size_t cell = 0; cell < shared.size(); ++cell) {
    weights[cell] =
        evidence.cells[cell].likelihood * ((1.0 - kChanceOfOwnDecay) * from_others[cell] +
                                           kChanceOfOwnDecay * of_exposure[cell / kDecays]);
    sum += weights[cell];
    mean += weights[cell] * evidence.cells[cell].mean;
  }
  mean /= sum;
  double variance = kModelErrorFrames * kModelErrorFrames;
  for (std::size_t cell = 0; cell < shared.size(); ++cell) {
    const double offset = evidence.cells[cell].mean - mean;
    variance += weights[cell] / sum * (evidence.cells[cell].variance + offset * offset);
  }
  return {mean, std::sqrt(variance)};
}

}  // namespace

FadeEvidence weigh_fade(std::span<const FadeSample> samples, double frame_rate_hz) {
  const double longest = std::max(kLongestDecayFrames, kLongestDecaySeconds * frame_rate_hz);
  FadeEvidence evidence;
  for (std::size_t e = 0; e < kExposures; ++e) {
    const double exposure =
        std::lerp(kShortestExposureFrames, 1.0, static_cast<double>(e) / (kExposures - 1));
    for (std::size_t d = 0; d < kDecays; ++d) {
      const double decay = kShortestDecayFrames * std::pow(longest / kShortestDecayFrames,
                                                           static_cast<double>(d) / (kDecays - 1));
      evidence.cells.push_back(weigh_times(samples, decay, exposure));
    }
  }
  return evidence;
}

std::vector<SwitchTime> switch_times(std::span<const FadeEvidence> switches) {
  if (switches.empty()) return {};
  std::vector<double> shared(kExposures * kDecays, 0.0);
  for (const FadeEvidence& evidence : switches) {
    const std::vector<double> likelihoods = given_shared(evidence);
    for (std::size_t cell = 0; cell < shared.size(); ++cell) {
      shared[cell] += std::log(likelihoods[cell]);
    }
  }
  // The errors of one LED's switches are much alike, so many of them count as a few.
  constexpr double kMaxIndependent = 6.0;
  const double power = std::min(1.0, kMaxIndependent / static_cast<double>(switches.size()));
  const double best = *std::max_element(shared.begin(), shared.end());
  for (double& value : shared) value = std::exp(power * (value - best));

  std::vector<SwitchTime> times;
  for (const FadeEvidence& evidence : switches) {
    times.push_back(posterior_time(evidence, shared, power));
  }
  return times;
}

}  // namespace slipfit
