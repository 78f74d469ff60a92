#include "calibration/ladder/pooled_estimate.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "calibration/inference/distributions.h"
#include "calibration/inference/estimate.h"

namespace slipfit {
namespace {

double model_u_of(const PoolMember& member, std::size_t slot) {
  const bool is_friction = slot == Slot::mu || slot == Slot::mu_wall || slot == Slot::mu_static;
  return is_friction ? member.model_u : 0.0;
}

// The part of a launch's own uncertainty that comes from LED 1's time.
double release_u_of(const JointMember& member, std::size_t slot) {
  return prior_contribution(member.fit.covariance, member.fit.parameters(), slot, Slot::release);
}

// The part of it that rests on the noise level, which the residuals give only roughly.
VariancePart noise_part(const JointMember& member, std::size_t slot) {
  const LaunchFit& fit = member.fit;
  const double variance =
      std::pow(fit.covariance.u(slot), 2) - std::pow(release_u_of(member, slot), 2);
  const double share = std::min(1.0, fit.noise.effective_sigma() / fit.sigma_m);
  return {share * std::sqrt(std::max(0.0, variance)), fit.noise.degrees_of_freedom};
}

// An input that only some launches have, such as one of several angles, makes them differ too.
std::vector<OwnValue> own_values(const JointFit& joint, std::span<const PoolMember> members,
                                 std::size_t slot) {
  const auto count = static_cast<double>(members.size());
  Eigen::VectorXd mean = Eigen::VectorXd::Zero(joint.covariance.rows());
  for (const PoolMember& member : members)
    mean += member.joint->gradient(slot, mean.size()) / count;
  const Eigen::VectorXd mean_response = joint.covariance * mean;
  std::vector<OwnValue> values;
  for (const PoolMember& member : members) {
    const JointMember& own = *member.joint;
    const double apart = std::pow(joint.shared_u(own, slot), 2) +
                         (mean - 2.0 * own.gradient(slot, mean.size())).dot(mean_response);
    const double apart_u = std::sqrt(std::max(0.0, apart) * count / std::max(1.0, count - 1.0));
    values.push_back({own.fit.value(slot),
                      std::hypot(own.fit.covariance.u(slot), apart_u, model_u_of(member, slot))});
  }
  return values;
}

// A line for each input. Those that have no value of their own, such as each recording's optical
// scale, are gathered under their name.
std::vector<BudgetLine> input_lines(const JointFit& joint, const Eigen::VectorXd& contributions) {
  std::vector<BudgetLine> lines;
  for (Eigen::Index k = 0; k < contributions.size(); ++k) {
    const BudgetLine& input = joint.inputs[k];
    const auto same = std::ranges::find(lines, input.input, &BudgetLine::input);
    if (input.value || same == lines.end()) {
      lines.emplace_back(input).contribution = contributions[k];
    } else {
      same->contribution = std::hypot(same->contribution, contributions[k]);
      same->u = std::max(same->u, input.u);
    }
  }
  return lines;
}

// mu cannot pass the sticking limit of the launch's own rig, which is uncertain as mu is.
void keep_below_sticking(Estimate& estimate, const JointMember& member) {
  const LaunchFit& fit = member.fit;
  if (fit.assumptions.law == FrictionLaw::stribeck || !fit.parameters()[Slot::push].fixed ||
      !fit.parameters()[Slot::mu_wall].fixed) {
    return;
  }
  const double reach = estimate.high95 - estimate.value;
  const double own_reach = reach * fit.covariance.u(Slot::mu) / estimate.u;
  const double room = sticking_mu(fitted_ladder(*member.samples, fit)) - estimate.value;
  if (room < own_reach) {
    estimate.high95 = estimate.value +
                      std::sqrt(std::max(0.0, reach * reach - own_reach * own_reach) + room * room);
  }
}

}  // namespace

Estimate launch_estimate(const JointFit& joint, const PoolMember& member, std::size_t slot) {
  const JointMember& own = *member.joint;
  const double u =
      std::hypot(own.fit.covariance.u(slot), joint.shared_u(own, slot), model_u_of(member, slot));
  const std::array parts{noise_part(own, slot)};
  Estimate estimate =
      estimate_of(slot, own.fit.value(slot), u, effective_degrees_of_freedom(u, parts));
  if (slot == Slot::mu) keep_below_sticking(estimate, own);
  return estimate;
}

PooledEstimate pool_slot(const JointFit& joint, std::span<const PoolMember> members,
                         std::size_t slot, double least_between_sd) {
  PooledEstimate result{.values = own_values(joint, members, slot)};
  result.pooled = pool(result.values);
  result.gradient = Eigen::VectorXd::Zero(joint.covariance.rows());
  BudgetLine release = describe_input(*members.front().joint->samples->launch, Slot::release);
  double within_u = 0.0;
  double scatter_u = 0.0;
  const double between_sd = std::max(result.pooled.between_sd, least_between_sd);
  for (std::size_t i = 0; i < members.size(); ++i) {
    const JointMember& own = *members[i].joint;
    const double weight = result.pooled.weights[i];
    result.gradient += weight * own.gradient(slot, result.gradient.size());
    result.model_u += weight * model_u_of(members[i], slot);  // One fault may be in all of them.
    within_u = std::hypot(within_u, weight * own.fit.covariance.u(slot));
    scatter_u = std::hypot(scatter_u, weight * between_sd);
    release.contribution = std::hypot(release.contribution, weight * release_u_of(own, slot));
  }
  result.own_u = std::hypot(within_u, scatter_u);

  // An input's contribution is the result's covariance with it. What is then left of the shared
  // variance is tracking noise that found its way into the inputs.
  const Eigen::VectorXd contributions = joint.covariance * result.gradient;
  const double shared_variance = result.gradient.dot(contributions);
  const double tracking_variance = within_u * within_u - std::pow(release.contribution, 2) +
                                   shared_variance - contributions.squaredNorm();
  std::vector<BudgetLine> lines = input_lines(joint, contributions);
  lines.push_back(std::move(release));
  lines.push_back({.input = "tracking",
                   .unit = "m",
                   .u = members.front().joint->fit.noise.sigma,
                   .contribution = std::sqrt(std::max(0.0, tracking_variance))});
  lines.push_back({.input = "scatter", .u = between_sd, .contribution = scatter_u});
  lines.push_back({.input = "model_error", .contribution = result.model_u});
  result.budget = ranked_budget(std::move(lines));

  const double u = std::hypot(result.own_u, std::sqrt(shared_variance), result.model_u);
  const std::array parts{members.size() == 1
                             ? noise_part(*members.front().joint, slot)
                             : VariancePart{result.own_u, result.pooled.degrees_of_freedom}};
  result.degrees_of_freedom = effective_degrees_of_freedom(u, parts);
  result.estimate = members.size() == 1 && between_sd == 0.0
                        ? launch_estimate(joint, members.front(), slot)
                        : estimate_of(slot, result.pooled.value, u, result.degrees_of_freedom);
  return result;
}

}  // namespace slipfit
