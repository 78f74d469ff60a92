#include "calibration/ladder/diagnosis.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "calibration/inference/distributions.h"
#include "calibration/ladder/drops.h"
#include "calibration/ladder/first_guess.h"
#include "calibration/ladder/outliers.h"

namespace slipfit {
namespace {

// The rig's inputs move a track in about this many independent ways.
constexpr double kVisibleInputs = 6.0;
constexpr double kImitationCharge = 25.0;  // In chi-square.
// Beyond these, a scale, an angle or the wall's friction would rather imitate some other fault.
constexpr double kUsualRelativeError = 0.25;
constexpr double kMostWallExcess = 0.3;
// No hand pushes much harder. Without a prior, a small push is lost in the time of the release.
constexpr Prior kPush{0.0, 1.0};
// Scores need chi-square only to a few tenths.
constexpr SolveOptions kForRanking{.max_iterations = 15, .function_tolerance = 2e-3};

struct SuspectTraits {
  Suspect suspect;
  const char* name;
  // Added to its score. Where two suspects explain about as much, the commoner fault is named.
  double handicap;
};

constexpr std::array<SuspectTraits, 12> kSuspects{{
    {Suspect::plain, "plain", 0.0},
    {Suspect::rate, "rate", 0.0},
    {Suspect::ramp, "ramp", 12.0},
    {Suspect::push, "push", 0.0},
    {Suspect::coulomb, "coulomb", 0.0},
    {Suspect::viscous, "viscous", 2.0},
    {Suspect::stribeck, "stribeck", 0.0},
    {Suspect::separate, "separate", 1.0},
    {Suspect::angle, "angle", 5.0},
    {Suspect::scale, "scale", 8.0},
    {Suspect::release, "release", 4.0},
    {Suspect::rate_and_push, "rate_and_push", 6.0},
}};

// Repairs can imitate another fault, unless they only set aside single points within the track.
bool has_deep_repairs(const Assumptions& assumptions) {
  const std::vector<bool>& aside = assumptions.set_aside;
  return !assumptions.drops.empty() || aside.front() || aside.back() ||
         std::search_n(aside.begin(), aside.end(), 2, true) != aside.end();
}

bool applies(Suspect suspect, const Samples& samples, const LaunchFit& plain) {
  const LaunchTrack& track = samples.launch->track;
  if (suspect == Suspect::plain || law_of(suspect) == plain.assumptions.law) return false;
  if (suspect == Suspect::separate && samples.launch->rig.fit.separate_friction) return false;
  if (suspect == Suspect::release) return track.release.has_value();
  // Without its start, a track cannot tell a push from an earlier release.
  if (frees(suspect, Slot::push) && track.starts_after_release) return false;
  // A knee would bend to a few hand readings, whatever their fault; but so would repairs.
  constexpr std::size_t kFewestForRamp = 18;
  if (suspect == Suspect::ramp && samples.size() < kFewestForRamp &&
      !has_deep_repairs(plain.assumptions)) {
    return false;
  }
  const auto freed = static_cast<double>(slots_of(suspect).size());
  return static_cast<double>(plain.kept_residuals_m().size()) - plain.spent() - freed >= 2.0;
}

void set_free(Suspect suspect, Assumptions& assumptions, std::vector<Parameter>& parameters) {
  if (const std::optional<FrictionLaw> law = law_of(suspect)) {
    assumptions.law = *law;
    choose_law(parameters, *law);
    return;
  }
  for (const std::size_t slot : slots_of(suspect)) {
    parameters[slot].fixed = false;
    parameters[slot].prior.reset();
  }
  if (frees(suspect, Slot::push)) parameters[Slot::push].prior = kPush;
  if (suspect == Suspect::separate) {
    parameters[Slot::wall_excess].lower = -parameters[Slot::mu].value;
    parameters[Slot::wall_excess].upper = kMostWallExcess;
  }
  if (suspect == Suspect::scale) {
    Parameter& scale = parameters[Slot::ruler_scale];
    scale.lower = (1.0 - kUsualRelativeError) * scale.value;
    scale.upper = (1.0 + kUsualRelativeError) * scale.value;
  }
}

// A forgotten angle may be off by any amount, but so far off it can also imitate another fault.
bool is_far_fetched(Suspect suspect, const Samples& samples, const LaunchFit& fit) {
  const double stated = *describe_input(*samples.launch, Slot::start).value;
  return suspect == Suspect::angle &&
         std::abs(fit.value(Slot::start) / stated - 1.0) > kUsualRelativeError;
}

// Friction that is lowest at rest is not Stribeck's, but imitates some other fault.
bool is_imitation(Suspect suspect, const LaunchFit& fit) {
  return suspect == Suspect::stribeck && fit.value(Slot::mu_static) < fit.value(Slot::mu);
}

// An outlier may hide a drop, and a misplaced drop makes outliers.
LaunchFit repaired(const Samples& samples, LaunchFit fit, double chance) {
  constexpr int kMostRounds = 3;
  for (int round = 0; round < kMostRounds; ++round) {
    fit = review_drops(samples, std::move(fit), chance);
    const std::vector<bool> known = fit.assumptions.set_aside;
    fit = review_outliers(samples, std::move(fit), chance);
    if (fit.assumptions.set_aside == known) break;
  }
  return fit;
}

Candidate scored(const Samples& samples, Suspect suspect, LaunchFit fit, double chance,
                 double degrees_of_freedom) {
  // A repair pays what the best of all possible ones could gain by chance.
  const auto places = static_cast<double>(fit.residuals_m.size());
  const double charge = gain_limit(chance / places, 1.0, degrees_of_freedom);
  double chi_square =
      fit.solution.chi_square() + charge * static_cast<double>(fit.assumptions.drops.size());
  for (std::size_t i = 0; i < fit.residuals_m.size(); ++i) {
    if (!fit.assumptions.set_aside[i]) continue;
    chi_square += std::min(std::pow(fit.residuals_m[i] / fit.sigma_m, 2), charge);
  }
  double score = chi_square + kSuspects[static_cast<std::size_t>(suspect)].handicap;
  double doubt = 0.0;
  if (suspect != Suspect::plain) {
    const auto freed = static_cast<double>(std::max<std::size_t>(slots_of(suspect).size(), 1));
    doubt = gain_limit(chance, freed, degrees_of_freedom) - chi_square_limit(chance, freed);
    score += chi_square_limit(chance, freed) + doubt;
  }
  if (is_imitation(suspect, fit) || is_far_fetched(suspect, samples, fit))
    score += kImitationCharge;
  return {suspect, std::move(fit), chi_square, score, doubt};
}

// With errors so correlated that only a few are independent, their level is already overstated.
double ranking_degrees(const LaunchFit& fit) {
  constexpr double kFewestDegrees = 10.0;
  const double spare = static_cast<double>(fit.kept_residuals_m().size()) - fit.spent();
  return std::max(fit.noise.degrees_of_freedom, std::min(spare, kFewestDegrees));
}

// Each suspect from the plain fit, at its sigma: enough to show that a sound launch is sound.
std::vector<Candidate> screen(const Samples& samples, const LaunchFit& plain, double chance) {
  const double degrees = ranking_degrees(plain);
  std::vector<Candidate> candidates{scored(samples, Suspect::plain, plain, chance, degrees)};
  for (const SuspectTraits& traits : kSuspects) {
    // A wrong rate alone shows these two well enough.
    if (traits.suspect == Suspect::ramp || traits.suspect == Suspect::rate_and_push) continue;
    if (!applies(traits.suspect, samples, plain)) continue;
    Assumptions assumptions = plain.assumptions;
    std::vector<Parameter> start = plain.parameters();
    set_free(traits.suspect, assumptions, start);
    std::optional<LaunchFit> fit =
        fit_at_sigma(samples, std::move(assumptions), std::move(start), plain.sigma_m, kForRanking);
    if (fit)
      candidates.push_back(scored(samples, traits.suspect, std::move(*fit), chance, degrees));
  }
  return candidates;
}

// A fault raises the plain fit's sigma and so hides its own gain: any sign of one is followed up.
bool looks_sound(const Samples& samples, std::span<const Candidate> screened, double chance) {
  constexpr double kSuspiciousGain = 7.0;
  constexpr double kSuspiciousInflation = 2.0;
  const Candidate& plain = screened.front();
  if (check_pattern(samples, plain.fit, chance).outcome == CheckOutcome::failed) return false;
  if (has_deep_repairs(plain.fit.assumptions)) return false;
  // In few points, a pattern that fails no check can still pass for correlated noise.
  if (plain.fit.noise.inflation > kSuspiciousInflation &&
      plain.fit.noise.sigma > kOpticalAllowanceM) {
    return false;
  }
  const double honest_m = honest_sigma_m(samples, plain.fit.noise);
  return std::ranges::none_of(screened, [&](const Candidate& rival) {
    const double sharpening = std::pow(honest_m / honest_sigma_m(samples, rival.fit.noise), 2);
    return (plain.chi_square - rival.chi_square) * std::max(1.0, sharpening) > kSuspiciousGain;
  });
}

// The best explanation is the one that shows how noisy the track really is.
const Candidate& quietest_of(std::span<const Candidate> candidates) {
  return *std::ranges::min_element(candidates, {}, [](const Candidate& c) {
    return is_imitation(c.suspect, c.fit) ? HUGE_VAL : c.fit.sigma_m;
  });
}

std::vector<Candidate> fit_each_suspect(const FirstFit& first, const LaunchFit& plain,
                                        double chance) {
  std::vector<Candidate> own{{Suspect::plain, plain}};
  for (const SuspectTraits& traits : kSuspects) {
    if (!applies(traits.suspect, first.samples, plain)) continue;
    if (traits.suspect == Suspect::rate_and_push) {
      const Candidate& best = quietest_of(own);
      const Check left = check_pattern(first.samples, best.fit, chance);
      if (left.outcome != CheckOutcome::failed && best.suspect != Suspect::ramp) continue;
    }
    std::optional<LaunchFit> fit = fit_suspect(first, traits.suspect, chance);
    if (fit) own.push_back({traits.suspect, std::move(*fit)});
  }
  return own;
}

std::vector<Candidate> investigate(const FirstFit& first, const LaunchFit& plain, double chance) {
  const std::vector<Candidate> own = fit_each_suspect(first, plain, chance);
  const LaunchFit& quietest = quietest_of(own).fit;
  const auto rescored = [&](const Candidate& candidate, Assumptions repairs) {
    repairs.law = candidate.fit.assumptions.law;
    std::optional<LaunchFit> fit =
        fit_at_sigma(first.samples, std::move(repairs), candidate.fit.parameters(),
                     quietest.sigma_m, kForRanking);
    return fit ? scored(first.samples, candidate.suspect, std::move(*fit), chance,
                        ranking_degrees(quietest))
               : Candidate{candidate.suspect, candidate.fit, HUGE_VAL, HUGE_VAL};
  };
  std::vector<Candidate> candidates;
  for (const Candidate& candidate : own) {
    candidates.push_back(rescored(candidate, candidate.fit.assumptions));
  }
  // No suspect may lead only because the others missed a repair that it found.
  const Assumptions leading =
      std::ranges::min_element(candidates, {}, &Candidate::score)->fit.assumptions;
  for (Candidate& candidate : candidates) {
    const Assumptions& found = candidate.fit.assumptions;
    if (found.drops == leading.drops && found.set_aside == leading.set_aside) continue;
    Candidate again = rescored(candidate, leading);
    if (again.score < candidate.score) candidate = std::move(again);
  }
  return candidates;
}

}  // namespace

const char* name_of(Suspect suspect) { return kSuspects[static_cast<std::size_t>(suspect)].name; }

std::optional<FrictionLaw> law_of(Suspect suspect) {
  if (suspect == Suspect::coulomb) return FrictionLaw::coulomb;
  if (suspect == Suspect::viscous) return FrictionLaw::viscous;
  if (suspect == Suspect::stribeck) return FrictionLaw::stribeck;
  return std::nullopt;
}

std::vector<std::size_t> slots_of(Suspect suspect) {
  switch (suspect) {
    case Suspect::rate:
      return {Slot::rate_ratio};
    case Suspect::ramp:
      return {Slot::ramp_ratio, Slot::ramp_start, Slot::rate_ratio};
    case Suspect::push:
      return {Slot::push};
    case Suspect::rate_and_push:
      return {Slot::rate_ratio, Slot::push};
    case Suspect::viscous:
      return {Slot::sigma};
    case Suspect::stribeck:
      return {Slot::mu_static, Slot::log_stribeck_speed};
    case Suspect::separate:
      return {Slot::wall_excess};
    case Suspect::angle:
      return {Slot::start};
    case Suspect::scale:
      return {Slot::ruler_scale};
    case Suspect::release:
      return {Slot::release};
    default:
      return {};
  }
}

bool frees(Suspect suspect, std::size_t slot) {
  return std::ranges::count(slots_of(suspect), slot) > 0;
}

Check check_pattern(const Samples& samples, const LaunchFit& fit, double chance) {
  const double rounding_m = samples.launch->track.resolution_m / std::sqrt(12.0);
  const std::vector<double> smooth = median_filtered(samples.all);
  Check check = check_residual_pattern(fit.kept_residuals_m(),
                                       {.parameters = fit.spent(),
                                        .allowance = std::hypot(kOpticalAllowanceM, rounding_m),
                                        .signal = smooth.back() - fit.value(Slot::offset),
                                        .chance = chance});
  check.unit = std::string("m");
  // A pattern may also have gone into the inputs, by pulling them beyond their uncertainties.
  if (fit.solution.prior_chi_square() > chi_square_limit(chance, kVisibleInputs)) {
    check.outcome = CheckOutcome::failed;
  }
  return check;
}

std::optional<LaunchFit> fit_suspect(const FirstFit& first, Suspect suspect, double chance) {
  Assumptions assumptions = first.fit.assumptions;
  std::optional<std::vector<Parameter>> guess = first.guess;
  if (frees(suspect, Slot::rate_ratio)) guess = first.guess_at_any_rate;
  if (suspect == Suspect::ramp) {
    guess = first_guesses(first.samples, {Clock::ramp}).front();
    assumptions.drops.clear();  // Its knee looks like one.
  }
  if (!guess) return std::nullopt;
  if (frees(suspect, Slot::push)) {
    assumptions.set_aside.front() = false;  // A push puts it out of line with the next ones.
    guess_a_push(first.samples, *guess);
  }
  set_free(suspect, assumptions, *guess);
  std::optional<LaunchFit> fit =
      fit_from_guess(first.samples, std::move(assumptions), std::move(*guess));
  if (!fit || is_imitation(suspect, *fit)) return fit;
  return repaired(first.samples, std::move(*fit), chance);
}

std::vector<Candidate> rank_suspects(const FirstFit& first, double chance) {
  const LaunchFit plain = repaired(first.samples, first.fit, chance);
  std::vector<Candidate> candidates = screen(first.samples, plain, chance);
  if (!looks_sound(first.samples, candidates, chance)) {
    candidates = investigate(first, plain, chance);
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::score);
  return candidates;
}

}  // namespace slipfit
