#include "calibration/ladder/launch_findings.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace slipfit {
namespace {

constexpr double kMmPerM = 1e3;

const Candidate* find_candidate(const Judgement& judgement, Suspect suspect) {
  const auto found = std::ranges::find(judgement.candidates, suspect, &Candidate::suspect);
  return found == judgement.candidates.end() ? nullptr : &*found;
}

// What a repair did to the reported mu.
void add_mu_shift(Finding& finding, const Judgement& judgement, Assumptions unrepaired) {
  const LaunchFit& fit = judgement.fit;
  const std::optional<LaunchFit> without =
      fit_with_own_noise(judgement.samples, std::move(unrepaired), fit.parameters(), fit.sigma_m);
  if (without) finding.figures["mu_shift"] = fit.value(Slot::mu) - without->value(Slot::mu);
}

void add_suggested_rate(Finding& finding, const Judgement& judgement) {
  const Candidate& believed = judgement.candidates.front();
  if (believed.suspect != Suspect::rate && believed.suspect != Suspect::rate_and_push) return;
  const double stated_hz = 1.0 / judgement.samples.period_s;
  finding.figures["stated_rate_hz"] = stated_hz;
  finding.figures["suggested_rate_hz"] = stated_hz * believed.fit.value(Slot::rate_ratio);
  finding.figures["suggested_rate_u_hz"] = stated_hz * believed.fit.covariance.u(Slot::rate_ratio);
  finding.figures["implied_mu"] = believed.fit.value(Slot::mu);
  finding.figures["implied_mu_u"] = believed.fit.covariance.u(Slot::mu);
}

Finding ramp_finding(const Samples& samples, const LaunchFit& fit) {
  const auto nearest = std::ranges::min_element(samples.all, {}, [&](const Sample& sample) {
    return std::abs(sample.time_s - fit.value(Slot::ramp_start));
  });
  return {.kind = FindingKind::rate_changes,
          .figures = {{"rate_ratio", 1.0 / fit.value(Slot::ramp_ratio)}},
          .frames = {nearest->frame}};
}

Finding push_finding(const LaunchFit& fit) {
  return {.kind = FindingKind::pushed,
          .figures = {{"push_rad_s", fit.value(Slot::push)},
                      {"push_u_rad_s", fit.covariance.u(Slot::push)}}};
}

Finding push_finding(const Judgement& judgement) {
  const LaunchFit& fit = judgement.fit;
  Finding finding = push_finding(fit);
  if (const Candidate* plain = find_candidate(judgement, Suspect::plain)) {
    const std::optional<LaunchFit> without =
        fit_from_guess(judgement.samples, plain->fit.assumptions, plain->fit.parameters());
    if (without) finding.figures["mu_shift"] = fit.value(Slot::mu) - without->value(Slot::mu);
  }
  return finding;
}

Finding law_finding(const Candidate& believed) {
  Finding finding{.kind = FindingKind::friction_law,
                  .figures = {{"mu", believed.fit.value(Slot::mu)}},
                  .subject = name_of(believed.suspect)};
  for (const std::size_t slot : slots_of(believed.suspect)) {
    const Estimate estimate = estimate_of(slot, believed.fit.value(slot), 0.0, 1.0);
    finding.figures[estimate.symbol] = estimate.value;
  }
  if (believed.suspect == Suspect::separate) {
    finding.figures["mu_wall"] =
        believed.fit.value(Slot::mu) + believed.fit.value(Slot::wall_excess);
  }
  return finding;
}

Finding input_finding(const Samples& samples, const Candidate& believed) {
  const std::size_t slot = slots_of(believed.suspect).front();
  const BudgetLine input = describe_input(*samples.launch, slot);
  return {.kind = FindingKind::wrong_input,
          .figures = {{"stated", input.value.value_or(0.0)},
                      {"fitted", believed.fit.value(slot)},
                      {"u", believed.fit.covariance.u(slot)},
                      {"implied_mu", believed.fit.value(Slot::mu)},
                      {"implied_mu_u", believed.fit.covariance.u(Slot::mu)}},
          .subject = input.input};
}

std::optional<Finding> suspect_finding(const Judgement& judgement) {
  const Candidate& believed = judgement.candidates.front();
  switch (believed.suspect) {
    case Suspect::plain:
      return std::nullopt;
    case Suspect::rate:
    case Suspect::rate_and_push: {
      Finding finding{.kind = FindingKind::wrong_rate};
      add_suggested_rate(finding, judgement);
      return finding;
    }
    case Suspect::ramp:
      return ramp_finding(judgement.samples, believed.fit);
    case Suspect::push:
      return push_finding(judgement);
    case Suspect::separate:
    case Suspect::coulomb:
    case Suspect::viscous:
    case Suspect::stribeck:
      return law_finding(believed);
    default:
      return input_finding(judgement.samples, believed);
  }
}

// The figure that says that a suspect fits about as well as the believed one; none where a finding
// would put the two in the same words.
const char* rival_figure(Suspect rival, Suspect believed) {
  const auto is_of_friction = [](Suspect s) { return law_of(s) || s == Suspect::separate; };
  if (rival == believed || rival == Suspect::plain) return nullptr;
  if (is_of_the_clock(rival)) return is_of_the_clock(believed) ? nullptr : "rival_rate";
  if (is_of_friction(rival)) return is_of_friction(believed) ? nullptr : "rival_law";
  return rival == Suspect::push ? "rival_push" : "rival_input";
}

// Each with its odds against the believed one.
void add_rivals(Finding& finding, const Judgement& judgement) {
  const Candidate& believed = judgement.candidates.front();
  for (const Candidate& rival : judgement.candidates) {
    const char* figure = rival_figure(rival.suspect, believed.suspect);
    const double behind = std::max(0.0, rival.score - believed.score);
    if (figure != nullptr && behind < kUndecidedScore) {
      finding.figures.try_emplace(figure, std::exp(-behind / 2.0));
    }
  }
}

std::optional<Finding> check_finding(const Judgement& judgement, const Check& check) {
  if (check.outcome != CheckOutcome::failed) return std::nullopt;
  if (check.kind == CheckKind::speed_limit) {
    Finding finding{.kind = FindingKind::too_fast,
                    .figures = {{"speed_m_s", check.measured}, {"limit_m_s", check.model}}};
    add_suggested_rate(finding, judgement);
    return finding;
  }
  if (check.kind == CheckKind::detachment_time) {
    return Finding{.kind = FindingKind::detachment,
                   .figures = {{"measured_s", check.measured},
                               {"predicted_s", check.model},
                               {"u_s", check.u_validation}}};
  }
  if (check.kind != CheckKind::detachment_position) return std::nullopt;
  return Finding{.kind = FindingKind::detachment,
                 .figures = {{"measured_mm", kMmPerM * check.measured},
                             {"predicted_mm", kMmPerM * check.model},
                             {"u_mm", kMmPerM * check.u_validation}}};
}

int frame_after(const Samples& samples, const Drop& drop) {
  const auto after = std::ranges::upper_bound(samples.all, drop.after_s + samples.period_s / 2.0,
                                              {}, &Sample::time_s);
  return after == samples.all.end() ? samples.all.back().frame : after->frame;
}

// One finding for the missing frames and one for the repeated ones.
void add_drop_findings(std::vector<Finding>& findings, const Judgement& judgement) {
  for (const int sign : {1, -1}) {
    Finding finding{.kind = FindingKind::hidden_drop};
    Assumptions unrepaired = judgement.fit.assumptions;
    std::erase_if(unrepaired.drops, [&](const Drop& drop) { return drop.frames * sign > 0; });
    for (const Drop& drop : judgement.fit.assumptions.drops) {
      if (drop.frames * sign < 0) continue;
      finding.figures["missing_frames"] += drop.frames;
      finding.frames.push_back(frame_after(judgement.samples, drop));
    }
    if (finding.frames.empty()) continue;
    std::ranges::sort(finding.frames);
    add_mu_shift(finding, judgement, std::move(unrepaired));
    findings.push_back(std::move(finding));
  }
}

// A set-aside point that only repeats the one before it is a stuck frame, not a slip of the hand.
void add_outlier_findings(std::vector<Finding>& findings, const Judgement& judgement) {
  const Samples& samples = judgement.samples;
  const LaunchFit& best = judgement.candidates.front().fit;
  Finding outliers{.kind = FindingKind::outlier};
  Finding repeats{.kind = FindingKind::repeated_frames};
  Assumptions unrepaired = judgement.fit.assumptions;
  double largest_m = 0.0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!unrepaired.set_aside[i]) continue;
    if (i > 0 && samples[i].frame == samples[i - 1].frame + 1 &&
        std::abs(samples[i].displacement_m - samples[i - 1].displacement_m) <=
            samples.wander_m / 2.0) {
      repeats.frames.push_back(samples[i].frame);
      continue;
    }
    outliers.frames.push_back(samples[i].frame);
    largest_m = std::max(largest_m, std::abs(best.residuals_m[i] * samples[i].spread));
    unrepaired.set_aside[i] = false;
  }
  if (!repeats.frames.empty()) findings.push_back(std::move(repeats));
  if (outliers.frames.empty()) return;
  outliers.figures["largest_residual_mm"] = kMmPerM * largest_m;
  add_mu_shift(outliers, judgement, std::move(unrepaired));
  findings.push_back(std::move(outliers));
}

}  // namespace

std::vector<Finding> findings_of(const Judgement& judgement, const Check& pattern_left) {
  std::vector<Finding> findings;
  if (auto finding = suspect_finding(judgement)) {
    add_rivals(*finding, judgement);
    findings.push_back(std::move(*finding));
  }
  if (const Candidate& believed = judgement.candidates.front();
      believed.suspect == Suspect::rate_and_push) {
    findings.push_back(push_finding(believed.fit));
  }
  for (const Check& check : judgement.checks) {
    std::optional<Finding> finding = check_finding(judgement, check);
    // The detachment's time and place fail together, for one cause.
    if (finding && (findings.empty() || findings.back().kind != finding->kind)) {
      findings.push_back(std::move(*finding));
    }
  }
  if (pattern_left.outcome == CheckOutcome::failed) {
    findings.push_back({.kind = FindingKind::unexplained,
                        .figures = {{"rms_mm", kMmPerM * pattern_left.measured},
                                    {"expected_mm", kMmPerM * pattern_left.model}}});
  }
  add_drop_findings(findings, judgement);
  add_outlier_findings(findings, judgement);
  return findings;
}

}  // namespace slipfit
