#include "calibration/ladder/judgement.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "calibration/inference/distributions.h"
#include "calibration/inference/verdict.h"
#include "calibration/ladder/checks.h"
#include "calibration/ladder/drops.h"
#include "calibration/ladder/launch_findings.h"

namespace slipfit {
namespace {

// LED 2 is one test, where the suspects are many, so it may fail by chance more often.
constexpr double kDetachmentChanceFactor = 10.0;

// A push is part of the model; every other suspect says that the stated experiment is wrong.
bool contradicts_the_statement(Suspect suspect) {
  return suspect != Suspect::plain && suspect != Suspect::push;
}

// The fit to report: the believed one, or else the plain one with the believed one's repairs.
LaunchFit reported_fit(const FirstFit& first, const Candidate& believed) {
  std::optional<LaunchFit> fit;
  if (contradicts_the_statement(believed.suspect)) {
    Assumptions assumptions = believed.fit.assumptions;
    assumptions.law = first.fit.assumptions.law;
    fit = fit_with_own_noise(first.samples, std::move(assumptions), first.fit.parameters(),
                             first.fit.sigma_m);
  } else {
    fit = fit_with_own_noise(first.samples, believed.fit.assumptions, believed.fit.parameters(),
                             believed.fit.sigma_m);
  }
  return fit.value_or(first.fit);
}

std::optional<Check> check_rate(const Judgement& judgement, double chance) {
  constexpr double kUsefulShare = 0.2;
  const Suspect believed = judgement.candidates.front().suspect;
  const auto free = std::ranges::find(judgement.candidates,
                                      believed == Suspect::rate_and_push ? believed : Suspect::rate,
                                      &Candidate::suspect);
  if (free == judgement.candidates.end()) return std::nullopt;
  const double stated_hz = 1.0 / judgement.samples.period_s;
  const double stated_u_hz = *describe_input(*judgement.samples.launch, Slot::rate_ratio).u;
  Check check = judged({.kind = CheckKind::time_base,
                        .unit = "Hz",
                        .measured = stated_hz * free->fit.value(Slot::rate_ratio),
                        .model = stated_hz,
                        .u_validation = std::hypot(
                            stated_hz * free->fit.covariance.u(Slot::rate_ratio), stated_u_hz)},
                       normal_quantile(1.0 - chance / 2.0), kUsefulShare * stated_hz);
  // A free rate also takes up part of any other fault; then it says nothing of the clock.
  if (is_of_the_clock(believed)) {
    check.outcome = CheckOutcome::failed;
  } else if (believed != Suspect::plain || check.outcome == CheckOutcome::failed ||
             judgement.checks.front().outcome != CheckOutcome::passed) {
    check.outcome = CheckOutcome::no_power;
  }
  return check;
}

// A value that may lie anywhere within `shift` of the reported one.
double rectangular_u(double shift) { return std::abs(shift) / std::sqrt(3.0); }

// How far mu moves under the explanations, each weighted by its odds. If none of them explains the
// track, their odds mean nothing, and the farthest counts.
double explanation_u(const Judgement& judgement, bool is_unexplained) {
  const double own_u = judgement.fit.covariance.u(Slot::mu);
  const Candidate& believed = judgement.candidates.front();
  const double best_score = believed.score_if_noise_known();
  double sum = 0.0;
  double total = 0.0;
  double farthest = 0.0;
  for (const Candidate& candidate : judgement.candidates) {
    const double shift_u =
        rectangular_u(candidate.fit.value(Slot::mu) - judgement.fit.value(Slot::mu));
    const double wider = std::pow(candidate.fit.covariance.u(Slot::mu), 2) - own_u * own_u;
    const double odds =
        std::exp(std::min(0.0, best_score - candidate.score_if_noise_known()) / 2.0);
    sum += odds * (shift_u * shift_u + std::max(0.0, wider));
    total += odds;
    farthest = std::max(farthest, shift_u);
  }
  return std::max(std::sqrt(sum / total), is_unexplained ? farthest : 0.0);
}

// Whether a rival is too close for the believed explanation to vouch for the model: one that fits
// about as well as a push, or one that only the fewness of the points keeps from beating `plain`.
bool is_undecided(const std::vector<Candidate>& candidates) {
  const Candidate& believed = candidates.front();
  return std::ranges::any_of(candidates, [&](const Candidate& rival) {
    if (believed.suspect == Suspect::plain) {
      return rival.score_if_noise_known() + kUndecidedScore < believed.score;
    }
    return contradicts_the_statement(rival.suspect) &&
           rival.score < believed.score + kUndecidedScore;
  });
}

bool has_close_rival(const std::vector<Candidate>& candidates) {
  return candidates.size() > 1 && candidates[1].score < candidates[0].score + kUndecidedScore;
}

// The relative error of scale that the tracking itself gave warning of, if it is a serious one.
double measured_scale_doubt(const LaunchTrack& track) {
  constexpr double kSeriousDisagreement = 0.02;
  double doubt = 0.0;
  for (const Finding& finding : track.findings) {
    const auto figure = [&](const char* name) {
      return finding.figures.contains(name) ? finding.figures.at(name) : 0.0;
    };
    if (finding.kind == FindingKind::travel_mismatch) {
      const double expected_mm = figure("expected_mm");
      const double error = expected_mm > 0.0 ? figure("measured_mm") / expected_mm - 1.0 : 0.0;
      doubt = std::max({doubt, std::abs(error), kSeriousDisagreement});
    } else if (finding.kind == FindingKind::cues_disagree &&
               std::abs(figure("disagreement")) > kSeriousDisagreement) {
      doubt = std::max(doubt, std::abs(figure("disagreement")));
    }
  }
  return doubt;
}

// A fall that is measured too long looks too fast, by half as much; and friction takes about that
// share of what is left of its way to sticking.
double scale_doubt_u(const Judgement& judgement, double doubt) {
  const double limit = sticking_mu(stated_ladder(*judgement.samples.launch, 0.0));
  return rectangular_u(doubt * std::max(limit - judgement.fit.value(Slot::mu), limit / 4.0));
}

}  // namespace

Judgement judge_launch(Hearing hearing, double chance) {
  LaunchFit fit = reported_fit(hearing.first, hearing.candidates.front());
  Judgement judgement{std::move(hearing.first.samples), std::move(fit),
                      std::move(hearing.candidates)};
  const Samples& samples = judgement.samples;
  const Candidate& believed = judgement.candidates.front();

  Check pattern = check_pattern(samples, judgement.fit, chance);
  const bool is_contradicted = contradicts_the_statement(believed.suspect);
  const Check left = is_contradicted ? check_pattern(samples, believed.fit, chance) : pattern;
  const bool is_unexplained = left.outcome == CheckOutcome::failed;
  if (is_contradicted && !is_of_the_clock(believed.suspect)) pattern.outcome = CheckOutcome::failed;
  // If a wrong clock explains most of the residuals, they held a pattern that the check missed.
  if (is_contradicted && pattern.outcome == CheckOutcome::passed &&
      pattern.measured > 2.0 * left.measured) {
    pattern.outcome = CheckOutcome::no_power;
  }
  judgement.checks.push_back(pattern);
  if (const std::optional<Check> rate = check_rate(judgement, chance)) {
    judgement.checks.push_back(*rate);
  }
  if (hearing.speed.outcome != CheckOutcome::no_power) judgement.checks.push_back(hearing.speed);
  if (believed.suspect != Suspect::plain || is_unexplained || is_undecided(judgement.candidates) ||
      has_close_rival(judgement.candidates)) {
    judgement.model_u = explanation_u(judgement, is_unexplained);
  }
  if (const auto led = check_detachment(samples, judgement.fit, kDetachmentChanceFactor * chance)) {
    judgement.checks.push_back(led->time);
    if (led->position) judgement.checks.push_back(*led->position);
    if (led->time.outcome == CheckOutcome::failed && std::isfinite(led->mu_shift)) {
      judgement.model_u = std::max(judgement.model_u, rectangular_u(led->mu_shift));
    }
  }
  judgement.findings = findings_of(judgement, left);

  const double scale_doubt = measured_scale_doubt(samples.launch->track);
  judgement.model_u = std::hypot(judgement.model_u, scale_doubt_u(judgement, scale_doubt),
                                 drop_count_u(samples, judgement.fit));
  judgement.verdict = verdict_from(judgement.checks);
  judgement.is_doubted = judgement.verdict == Verdict::inconsistent || scale_doubt > 0.0 ||
                         is_undecided(judgement.candidates);
  if (judgement.is_doubted && judgement.verdict == Verdict::consistent) {
    judgement.verdict = Verdict::inconclusive;
  }
  return judgement;
}

}  // namespace slipfit
