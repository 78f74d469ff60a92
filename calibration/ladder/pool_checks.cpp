#include "calibration/ladder/pool_checks.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.h"
#include "calibration/inference/distributions.h"
#include "calibration/inference/verdict.h"

namespace slipfit {
namespace {

constexpr double kChance = 0.05;
// A comparison that would miss this much of mu says nothing.
constexpr double kUsefulShare = 0.25;
constexpr double kSmallestUsefulError = 0.02;

double useful_error(double mu) { return std::max(kUsefulShare * mu, kSmallestUsefulError); }

void add_limit_finding(Analysis& analysis, const JointMember& typical) {
  constexpr double kLopsidedFrom = 0.1;  // Difference of the two reaches, over the longer one.
  const Estimate& mu = analysis.parameters.front();
  const double down = mu.value - mu.low95;
  const double up = mu.high95 - mu.value;
  if (std::abs(up - down) <= kLopsidedFrom * std::max(up, down)) return;
  const double sticking = sticking_mu(stated_ladder(*typical.samples->launch, 0.0));
  const bool at_zero = mu.low95 <= 0.0;
  const bool can_stick = typical.fit.assumptions.law != FrictionLaw::stribeck;
  if (!at_zero && !(can_stick && mu.high95 + down >= sticking)) return;
  analysis.findings.push_back(
      {.kind = FindingKind::near_limit, .figures = {{"limit_mu", at_zero ? 0.0 : sticking}}});
}

// A second coefficient that is known no better than this is not worth having apart from mu.
constexpr double kUsefulReach = 0.05;

bool is_lost(const Estimate& estimate, const JointMember& typical, std::size_t slot) {
  const Parameter& parameter = typical.fit.parameters()[slot];
  constexpr double kMostlyPrior = 0.7;
  if (parameter.prior) return typical.fit.covariance.u(slot) > kMostlyPrior * parameter.prior->u;
  return estimate.high95 - estimate.value > kUsefulReach;
}

void add_inseparable_findings(Analysis& analysis, const JointMember& typical) {
  for (const std::size_t slot :
       {Slot::mu_wall, Slot::sigma, Slot::mu_static, Slot::log_stribeck_speed}) {
    const std::string symbol = estimate_of(slot, 0.0, 0.0, 1.0).symbol;
    const auto estimate = std::ranges::find(analysis.parameters, symbol, &Estimate::symbol);
    if (estimate == analysis.parameters.end() || !is_lost(*estimate, typical, slot)) continue;
    analysis.findings.push_back(
        {.kind = FindingKind::inseparable,
         .figures = {{"correlation", typical.fit.covariance.correlation(Slot::mu, slot)}},
         .subject = "mu, " + symbol});
  }
}

}  // namespace

std::vector<Check> check_against_others(const PooledEstimate& mu) {
  const std::size_t count = mu.values.size();
  if (count < 2) return {};
  std::vector<Check> checks(count);
  parallel_for(count, [&](std::size_t i) {
    std::vector<OwnValue> others = mu.values;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
    const Pooled rest = pool(others);
    const double scatter_u = std::hypot(rest.between_sd, rest.u_between);
    const double u = std::hypot(mu.values[i].u, rest.u_within, scatter_u);
    const VariancePart scatter{scatter_u, rest.degrees_of_freedom};
    const double limit = student_limit(kChance / static_cast<double>(count),
                                       effective_degrees_of_freedom(u, {&scatter, 1}));
    checks[i] = judged({.kind = CheckKind::other_launches,
                        .measured = mu.values[i].value,
                        .model = rest.value,
                        .u_validation = u},
                       limit, useful_error(rest.value));
  });
  return checks;
}

void add_reference_check(Analysis& analysis, const Rig& rig) {
  if (!rig.reference_mu) return;
  const Uncertain& reference = *rig.reference_mu;
  const Estimate& mu = analysis.parameters.front();
  // The doubt about the model is left out: the comparison is of the experiment as it was stated.
  const auto doubt = std::ranges::find(analysis.budget, "model_error", &BudgetLine::input);
  const double doubt_share = doubt == analysis.budget.end() ? 0.0 : doubt->share;
  const double fitted_u = mu.u * std::sqrt(1.0 - doubt_share);
  const double u = std::hypot(fitted_u, reference.u);
  const VariancePart fitted{fitted_u, analysis.degrees_of_freedom};
  const Check check = judged({.kind = CheckKind::reference,
                              .measured = mu.value,
                              .model = reference.value,
                              .u_validation = u},
                             coverage_factor95(effective_degrees_of_freedom(u, {&fitted, 1})),
                             useful_error(reference.value));
  analysis.checks.push_back(check);
  if (check.outcome != CheckOutcome::differs) return;
  analysis.findings.push_back({.kind = FindingKind::reference_differs,
                               .figures = {{"reference_mu", reference.value},
                                           {"reference_u", reference.u},
                                           {"mu", mu.value},
                                           {"u", mu.u}}});
}

void add_pool_findings(Analysis& analysis, const PooledEstimate& mu, const JointMember& typical) {
  if (mu.pooled.scatters) {
    analysis.findings.push_back(
        {.kind = FindingKind::scatter, .figures = {{"between_launch_sd", mu.pooled.between_sd}}});
  }
  if (analysis.verdict != Verdict::inconsistent) add_limit_finding(analysis, typical);
  add_inseparable_findings(analysis, typical);
}

}  // namespace slipfit
