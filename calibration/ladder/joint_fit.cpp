#include "calibration/ladder/joint_fit.h"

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

// Launches share an input if they state the same value and uncertainty for it.
using InputKey = std::tuple<std::size_t, std::string, double, double>;

InputKey key_of(const LadderLaunch& launch, std::size_t slot, const BudgetLine& line) {
  if (is_optical(slot)) return {slot, launch.track.source, 0.0, 0.0};
  // Rates that were read from timestamps differ in their last digits; the camera is the same.
  if (slot == Slot::rate_ratio || slot == Slot::readout) {
    constexpr double kStepsPerE = 100.0;
    const double rate = std::round(kStepsPerE * std::log(frame_period_s(launch.track)));
    return {slot, line.u_is_default ? "" : std::to_string(*line.u), rate, 0.0};
  }
  return {slot, line.input, line.value.value_or(0.0), *line.u};
}

// What one launch's measurements say of the inputs that it shares.
struct Testimony {
  Eigen::VectorXd pulls;  // Where its own fit put them.
  Eigen::MatrixXd information;
};

Testimony linearise(JointMember& member) {
  const LaunchFit& fit = member.fit;
  const Eigen::MatrixXd information = information_of(fit.solution);
  std::vector<Parameter> own = fit.parameters();
  const auto count = std::ssize(member.slots);
  Eigen::MatrixXd to_slots = Eigen::MatrixXd::Zero(Slot::count, count);
  Testimony testimony{.pulls = Eigen::VectorXd(count)};
  for (Eigen::Index k = 0; k < count; ++k) {
    Parameter& input = own[member.slots[k]];
    input.fixed = true;
    to_slots(static_cast<Eigen::Index>(member.slots[k]), k) = input.prior->u;
    testimony.pulls[k] = (input.value - input.prior->mean) / input.prior->u;
  }
  member.jacobian = fit.solution.jacobian;
  member.fit.covariance = covariance_of(information, own);
  member.fit.solution.parameters = std::move(own);
  const Eigen::MatrixXd coupling = information * to_slots;
  const Eigen::MatrixXd response = member.fit.covariance.matrix * coupling;
  member.sensitivity = to_slots - response;
  testimony.information = coupling.transpose() * member.sensitivity;
  return testimony;
}

// Moves a launch to the joint values of the inputs, and refits its own parameters there.
void settle(JointMember& member, const Eigen::VectorXd& shift) {
  constexpr double kNegligibleShift = 1e-3;
  if (shift.size() == 0 || shift.cwiseAbs().maxCoeff() < kNegligibleShift) return;
  const Eigen::VectorXd change = member.sensitivity * shift;
  std::vector<Parameter> start = member.fit.parameters();
  for (std::size_t slot = 0; slot < Slot::count; ++slot) {
    start[slot].value += change[static_cast<Eigen::Index>(slot)];
  }
  std::optional<LaunchFit> refit =
      fit_at_sigma(*member.samples, member.fit.assumptions, std::move(start), member.fit.sigma_m);
  if (!refit) return;
  refit->noise = member.fit.noise;  // Its own fit spent parameters that this one holds fixed.
  member.fit = std::move(*refit);
}

void register_inputs(JointFit& joint, JointMember& member,
                     std::map<InputKey, Eigen::Index>& known) {
  const LadderLaunch& launch = *member.samples->launch;
  for (std::size_t slot = Slot::first_shared; slot < Slot::count; ++slot) {
    if (member.fit.parameters()[slot].fixed) continue;
    BudgetLine line = describe_input(launch, slot);
    const auto [place, is_new] = known.try_emplace(key_of(launch, slot, line), known.size());
    if (is_new) joint.inputs.push_back(std::move(line));
    member.slots.push_back(slot);
    member.inputs.push_back(place->second);
  }
}

}  // namespace

Eigen::VectorXd JointMember::gradient(std::size_t slot, Eigen::Index input_count) const {
  Eigen::VectorXd full = Eigen::VectorXd::Zero(input_count);
  for (Eigen::Index k = 0; k < std::ssize(inputs); ++k) {
    full[inputs[k]] = sensitivity(static_cast<Eigen::Index>(slot), k);
  }
  return full;
}

double JointFit::shared_u(const JointMember& member, std::size_t slot) const {
  const Eigen::VectorXd gradient = member.sensitivity.row(static_cast<Eigen::Index>(slot));
  const Eigen::MatrixXd own = covariance(member.inputs, member.inputs);
  return std::sqrt(gradient.dot(own * gradient));
}

JointFit fit_jointly(std::span<const JointLaunch> launches) {
  JointFit joint;
  std::map<InputKey, Eigen::Index> known;
  for (const JointLaunch& launch : launches) {
    register_inputs(joint, joint.members.emplace_back(JointMember{launch.samples, *launch.fit}),
                    known);
  }
  std::vector<Testimony> testimonies(launches.size());
  parallel_for(launches.size(),
               [&](std::size_t i) { testimonies[i] = linearise(joint.members[i]); });

  const auto count = std::ssize(joint.inputs);
  const auto witnesses =
      static_cast<double>(std::ranges::count_if(launches, &JointLaunch::informs_rig));
  Eigen::MatrixXd information = Eigen::MatrixXd::Identity(count, count);
  Eigen::VectorXd pull = Eigen::VectorXd::Zero(count);
  for (std::size_t i = 0; i < launches.size(); ++i) {
    if (!launches[i].informs_rig) continue;
    // Drifts may repeat from launch to launch, so a hundred launches must not seem to measure the
    // rig ten times as well as one: this is the design effect of equally correlated errors.
    const double share = wander_share(*launches[i].samples, *launches[i].fit);
    const double weight = 1.0 / (1.0 + (witnesses - 1.0) * share);
    const std::vector<Eigen::Index>& at = joint.members[i].inputs;
    const Testimony& testimony = testimonies[i];
    // At the launch's optimum, its measurements pull as hard as the priors, the other way.
    const Eigen::VectorXd own_pull = testimony.information * testimony.pulls + testimony.pulls;
    information(at, at) += weight * testimony.information;
    pull(at) += weight * own_pull;
  }
  joint.covariance = information.llt().solve(Eigen::MatrixXd::Identity(count, count));
  joint.covariance_root = joint.covariance.llt().matrixL();
  const Eigen::VectorXd values = joint.covariance * pull;
  parallel_for(launches.size(), [&](std::size_t i) {
    JointMember& member = joint.members[i];
    settle(member, values(member.inputs) - testimonies[i].pulls);
  });
  return joint;
}

}  // namespace slipfit
