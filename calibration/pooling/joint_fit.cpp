#include "calibration/pooling/joint_fit.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <tuple>
#include <utility>

#include "base/parallel.h"

namespace slipfit {
namespace {

// Launches with the same key have the same error in an input.
using InputKey = std::tuple<std::size_t, std::string, double, double>;

InputKey key_of(const Problem& problem, std::size_t slot, const BudgetLine& line) {
  switch (problem.slots[slot].scope) {
    case Slot::Scope::recording:
      return {slot, problem.measurement.source, 0.0, 0.0};
    case Slot::Scope::camera: {
      // Rates that were read from timestamps differ in their last digits; the camera is the same.
      constexpr double kStepsPerE = 100.0;
      const double rate = std::round(kStepsPerE * std::log(problem.period_s));
      return {slot, line.u_is_default ? "" : std::to_string(*line.u), rate, 0.0};
    }
    case Slot::Scope::rig:
      return {slot, line.input, *line.value, *line.u};
    default:
      return {slot, line.input, 0.0, 0.0};
  }
}

// What one launch's measurements say of the inputs that it shares.
struct Marginal {
  Eigen::VectorXd pulls;  // Where its own fit put them.
  Eigen::MatrixXd information;
};

Marginal linearise(JointMember& member) {
  const LaunchFit& fit = member.fit;
  const Eigen::MatrixXd information = information_of(fit.solution);
  std::vector<Parameter> own = fit.parameters();
  const auto count = std::ssize(member.slots);
  Eigen::MatrixXd to_slots = Eigen::MatrixXd::Zero(std::ssize(own), count);
  Marginal marginal{.pulls = Eigen::VectorXd(count)};
  for (Eigen::Index k = 0; k < count; ++k) {
    Parameter& input = own[member.slots[k]];
    input.fixed = true;
    to_slots(static_cast<Eigen::Index>(member.slots[k]), k) = input.prior->u;
    marginal.pulls[k] = (input.value - input.prior->mean) / input.prior->u;
  }
  member.fit.covariance = covariance_of(information, own);
  member.fit.solution.parameters = std::move(own);
  const Eigen::MatrixXd coupling = information * to_slots;
  const Eigen::MatrixXd response = member.fit.covariance.matrix * coupling;
  member.sensitivity = to_slots - response;
  marginal.information = coupling.transpose() * member.sensitivity;
  return marginal;
}

// Moves a launch to the joint values of the inputs, and refits its own parameters there.
void settle(JointMember& member, const Eigen::VectorXd& shift) {
  constexpr double kNegligibleShift = 1e-3;
  if (shift.size() == 0 || shift.cwiseAbs().maxCoeff() < kNegligibleShift) return;
  const Eigen::VectorXd change = member.sensitivity * shift;
  std::vector<Parameter> start = member.fit.parameters();
  for (std::size_t slot = 0; slot < start.size(); ++slot) {
    start[slot].value += change[static_cast<Eigen::Index>(slot)];
  }
  std::optional<LaunchFit> moved =
      fit_at_sigmas(*member.samples, member.fit.repairs, std::move(start), member.fit.sigmas);
  if (!moved) return;
  moved->noise = member.fit.noise;  // Its own fit spent parameters that this one holds fixed.
  member.fit = std::move(*moved);
}

void register_inputs(JointFit& joint, JointMember& member, const LaunchFit* alone,
                     std::map<InputKey, Eigen::Index>& known) {
  const Problem& problem = member.problem();
  member.alone = alone;
  for (std::size_t slot = 0; slot < problem.slots.size(); ++slot) {
    if (alone->parameters()[slot].fixed || problem.slots[slot].scope == Slot::Scope::launch)
      continue;
    BudgetLine line = describe_input(problem, slot);
    const auto [place, is_new] = known.try_emplace(key_of(problem, slot, line), known.size());
    if (is_new) joint.inputs.push_back(std::move(line));
    member.slots.push_back(slot);
    member.inputs.push_back(place->second);
  }
}

}  // namespace

Linearised JointMember::linearised(const Measurand& measurand) const {
  std::vector<Parameter> parameters = fit.parameters();
  for (const std::size_t slot : slots) parameters[slot].fixed = false;
  return slipfit::linearised(problem(), measurand, parameters);
}

double JointFit::shared_u(const JointMember& member, const Eigen::VectorXd& gradient) const {
  const Eigen::VectorXd by_inputs = member.sensitivity.transpose() * gradient;
  const Eigen::MatrixXd own = covariance(member.inputs, member.inputs);
  return std::sqrt(by_inputs.dot(own * by_inputs));
}

Eigen::VectorXd JointFit::over_inputs(const JointMember& member,
                                      const Eigen::VectorXd& gradient) const {
  Eigen::VectorXd full = Eigen::VectorXd::Zero(covariance.rows());
  full(member.inputs) = member.sensitivity.transpose() * gradient;
  return full;
}

JointFit fit_jointly(std::span<const JointLaunch> launches) {
  JointFit joint;
  std::map<InputKey, Eigen::Index> known;
  for (const JointLaunch& launch : launches) {
    register_inputs(joint, joint.members.emplace_back(JointMember{launch.samples, *launch.fit}),
                    launch.fit, known);
  }
  std::vector<Marginal> marginals(launches.size());
  parallel_for(launches.size(), [&](std::size_t i) { marginals[i] = linearise(joint.members[i]); });

  const auto count = std::ssize(joint.inputs);
  const auto contributing =
      static_cast<double>(std::ranges::count_if(launches, &JointLaunch::informs_rig));
  Eigen::MatrixXd information = Eigen::MatrixXd::Identity(count, count);
  Eigen::VectorXd pull = Eigen::VectorXd::Zero(count);
  for (std::size_t i = 0; i < launches.size(); ++i) {
    if (!launches[i].informs_rig) continue;
    // Drifts may repeat from launch to launch, so a hundred launches must not seem to measure the
    // rig ten times as well as one: this is the design effect of equally correlated errors.
    const double share = drift_share(*launches[i].samples, *launches[i].fit);
    const double weight = 1.0 / (1.0 + (contributing - 1.0) * share);
    const std::vector<Eigen::Index>& at = joint.members[i].inputs;
    const Marginal& marginal = marginals[i];
    // At the launch's optimum, its measurements pull as hard as the priors, the other way.
    const Eigen::VectorXd own_pull = marginal.information * marginal.pulls + marginal.pulls;
    information(at, at) += weight * marginal.information;
    pull(at) += weight * own_pull;
  }
  joint.covariance = information.llt().solve(Eigen::MatrixXd::Identity(count, count));
  joint.covariance_root = joint.covariance.llt().matrixL();
  const Eigen::VectorXd values = joint.covariance * pull;
  parallel_for(launches.size(), [&](std::size_t i) {
    JointMember& member = joint.members[i];
    settle(member, values(member.inputs) - marginals[i].pulls);
  });
  return joint;
}

}  // namespace slipfit
