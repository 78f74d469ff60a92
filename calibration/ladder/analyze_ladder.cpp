#include "calibration/ladder/analyze_ladder.h"

#include <algorithm>
#include <utility>

#include "base/input_error.h"
#include "base/parallel.h"
#include "calibration/inference/verdict.h"
#include "calibration/ladder/launch_result.h"
#include "calibration/ladder/law_ranking.h"
#include "calibration/ladder/monte_carlo.h"
#include "calibration/ladder/pool_checks.h"

namespace slipfit {
namespace {

// A launch undergoes about ten tests, and LED 2's count for twenty more. So a sound run raises some
// alarm about once in 100, however many launches it has.
double chance_per_test(std::size_t launches) {
  constexpr double kForOneLaunch = 3e-4;
  return kForOneLaunch / static_cast<double>(launches);
}

constexpr const char* kNoFall = "too few points show the ball moving from rest";

struct Entry {
  const LadderLaunch* launch = nullptr;
  const Rig::Exclusion* exclusion = nullptr;
  std::optional<Judgement> judgement;
  PoolMember member;

  [[nodiscard]] bool is_pooled() const { return judgement && exclusion == nullptr; }
};

void require_a_pooled_launch(std::span<const Entry> entries) {
  if (std::ranges::any_of(entries, &Entry::is_pooled)) return;
  const std::string source = entries.empty() ? "the input" : entries.front().launch->track.source;
  if (std::ranges::any_of(entries,
                          [](const Entry& entry) { return entry.judgement.has_value(); })) {
    throw InputError(source, "every launch that could be fitted is left out",
                     "Remove an exclusion, or add launches");
  }
  throw InputError(source, std::string("no launch can be fitted: ") + kNoFall,
                   "Give at least five positions from the release on, and check their units and "
                   "the rig's length and angle");
}

void require_one_model(std::span<const LadderLaunch> launches) {
  for (const LadderLaunch& launch : launches) {
    const Rig::Fit& fit = launches.front().rig.fit;
    if (launch.rig.fit.law != fit.law ||
        launch.rig.fit.separate_friction != fit.separate_friction) {
      throw InputError(launch.track.source,
                       "its [fit] settings differ from those of the other inputs, so their "
                       "results cannot be pooled",
                       "Use the same settings for all inputs, or analyse this one alone");
    }
  }
}

std::vector<Entry> judge_all(std::span<const LadderLaunch> launches) {
  const double chance = chance_per_test(launches.size());
  std::vector<std::optional<Hearing>> hearings(launches.size());
  parallel_for(launches.size(),
               [&](std::size_t i) { hearings[i] = hear_launch(launches[i], chance); });
  std::vector<Entry> entries;
  std::vector<Hearing*> pooled;
  for (std::size_t i = 0; i < launches.size(); ++i) {
    entries.push_back({&launches[i], exclusion_of(launches[i])});
    if (hearings[i] && entries[i].exclusion == nullptr) pooled.push_back(&*hearings[i]);
  }
  agree_on_a_fault(pooled);
  parallel_for(launches.size(), [&](std::size_t i) {
    if (hearings[i]) entries[i].judgement = judge_launch(std::move(*hearings[i]), chance);
  });
  return entries;
}

JointFit join(std::span<Entry> entries) {
  std::vector<JointLaunch> launches;
  for (const Entry& entry : entries) {
    if (!entry.judgement) continue;
    const Judgement& judgement = *entry.judgement;
    launches.push_back(
        {&judgement.samples, &judgement.fit, entry.is_pooled() && !judgement.is_doubted});
  }
  JointFit joint = fit_jointly(launches);
  const JointMember* member = joint.members.data();
  for (Entry& entry : entries) {
    if (entry.judgement) entry.member = {member++, entry.judgement->model_u};
  }
  return joint;
}

// The slots that describe the friction, mu first.
std::vector<std::size_t> friction_slots(const LaunchFit& fit) {
  std::vector<std::size_t> slots;
  for (std::size_t slot = Slot::mu; slot <= Slot::log_stribeck_speed; ++slot) {
    if (!fit.parameters()[slot].fixed) slots.push_back(slot);
  }
  return slots;
}

LaunchResult result_of(const Entry& entry, const JointFit& joint) {
  if (!entry.judgement) return unfitted_result(*entry.launch);
  const LaunchFit& fit = entry.member.joint->fit;
  LaunchResult result = fitted_result(*entry.judgement, *entry.member.joint);
  result.pooled = entry.is_pooled();
  std::vector<std::size_t> slots = friction_slots(fit);
  if (!fit.parameters()[Slot::push].fixed) slots.push_back(Slot::push);
  for (const std::size_t slot : slots) {
    result.parameters.push_back(launch_estimate(joint, entry.member, slot));
  }
  return result;
}

void add_launch_reports(Analysis& analysis, const Entry& entry, std::size_t index) {
  std::vector<Finding> findings;
  if (entry.exclusion != nullptr) {
    findings.push_back({.kind = FindingKind::excluded, .subject = entry.exclusion->reason});
  } else if (!entry.judgement) {
    findings.push_back({.kind = FindingKind::not_fitted, .subject = kNoFall});
  }
  if (entry.judgement) {
    findings.insert(findings.end(), entry.judgement->findings.begin(),
                    entry.judgement->findings.end());
  }
  const LaunchTrack& track = entry.launch->track;
  findings.insert(findings.end(), track.findings.begin(), track.findings.end());
  for (Finding& finding : findings) {
    finding.launch = index;
    // The other launches have sharpened the rig's inputs, and so the push.
    if (finding.kind == FindingKind::pushed &&
        !entry.judgement->fit.parameters()[Slot::push].fixed) {
      const Estimate& push = analysis.launches[index].parameters.back();
      finding.figures["push_rad_s"] = push.value;
      finding.figures["push_u_rad_s"] = push.u;
    }
    if (finding.source.empty()) finding.source = track.source;
    analysis.findings.push_back(std::move(finding));
  }
  if (!entry.is_pooled()) return;
  for (const Check& check : entry.judgement->checks) {
    analysis.checks.emplace_back(check).launch = index;
  }
}

void add_pooled_results(Analysis& analysis, std::span<const Entry> entries, const JointFit& joint) {
  std::vector<PoolMember> members;
  std::vector<const Judgement*> judgements;
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (!entries[i].is_pooled()) continue;
    members.push_back(entries[i].member);
    judgements.push_back(&*entries[i].judgement);
    indices.push_back(i);
  }
  const JointMember& typical = *members.front().joint;
  const PooledEstimate mu = pool_slot(joint, members, Slot::mu);
  for (const std::size_t slot : friction_slots(typical.fit)) {
    analysis.parameters.push_back(slot == Slot::mu ? mu.estimate
                                                   : pool_slot(joint, members, slot).estimate);
  }
  analysis.budget = mu.budget;
  analysis.degrees_of_freedom = mu.degrees_of_freedom;
  // Refits say nothing of an error of the model, which then makes up most of the interval.
  if (analysis.verdict != Verdict::inconsistent) {
    analysis.monte_carlo = check_by_monte_carlo(joint, members, mu);
  }
  if (analysis.monte_carlo && !analysis.monte_carlo->agrees) {
    Estimate& headline = analysis.parameters.front();
    headline.low95 = std::min(headline.low95, analysis.monte_carlo->low95);
    headline.high95 = std::max(headline.high95, analysis.monte_carlo->high95);
    if (members.size() == 1) analysis.launches[indices.front()].parameters.front() = headline;
  }
  analysis.laws = rank_laws(judgements, chance_per_test(entries.size()));
  const std::vector<Check> others = check_against_others(mu);
  for (std::size_t k = 0; k < others.size(); ++k) {
    analysis.checks.emplace_back(others[k]).launch = indices[k];
  }
  add_reference_check(analysis, typical.samples->launch->rig);
  add_pool_findings(analysis, mu, typical);
}

}  // namespace

bool is_excluded_by(const Rig::Exclusion& exclusion, const LaunchTrack& launch) {
  return launch.name == exclusion.launch &&
         (exclusion.source.empty() || launch.source == exclusion.source);
}

const Rig::Exclusion* exclusion_of(const LadderLaunch& launch) {
  const auto found = std::ranges::find_if(launch.rig.exclusions, [&](const Rig::Exclusion& rule) {
    return is_excluded_by(rule, launch.track);
  });
  return found == launch.rig.exclusions.end() ? nullptr : &*found;
}

Analysis analyze_ladder(std::span<const LadderLaunch> launches) {
  require_one_model(launches);
  std::vector<Entry> entries = judge_all(launches);
  require_a_pooled_launch(entries);
  const JointFit joint = join(entries);

  Analysis analysis{.model = "ladder", .law = name_of(law_of(launches.front().rig))};
  analysis.launches.resize(entries.size());
  parallel_for(entries.size(),
               [&](std::size_t i) { analysis.launches[i] = result_of(entries[i], joint); });
  for (std::size_t i = 0; i < entries.size(); ++i) add_launch_reports(analysis, entries[i], i);
  analysis.verdict = verdict_from(analysis.launches);
  add_pooled_results(analysis, entries, joint);
  return analysis;
}

}  // namespace slipfit
