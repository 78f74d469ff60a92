// Ties launches that were fitted alone together, through the inputs that they share.
//
// Each launch is linearised at its own optimum and its own parameters are eliminated (a Schur
// complement), which leaves a small Gaussian problem in the shared inputs. So the cost is linear in
// the number of launches. Inputs are counted in their stated uncertainties, from their stated
// values.
#pragma once

#include <span>
#include <vector>

#include "calibration/fit/launch_fit.h"

namespace slipfit {

struct JointLaunch {
  const Samples* samples = nullptr;
  const LaunchFit* fit = nullptr;
  bool informs_rig = true;  // A launch that is doubted or left out only takes from the others.
};

struct JointMember {
  const Samples* samples = nullptr;
  LaunchFit fit;                     // With the shared inputs fixed at their joint values.
  std::vector<std::size_t> slots;    // Of the inputs that it shares,
  std::vector<Eigen::Index> inputs;  // and their places in JointFit::inputs.
  Eigen::MatrixXd sensitivity;       // Of every slot to each of them.
  const LaunchFit* alone = nullptr;  // Its own fit, in which they were free.

  [[nodiscard]] const Problem& problem() const { return *samples->problem; }
  // With a gradient over the shared slots too.
  [[nodiscard]] Linearised linearised(const Measurand& measurand) const;
};

struct JointFit {
  std::vector<BudgetLine> inputs;  // Without contributions.
  Eigen::MatrixXd covariance;
  Eigen::MatrixXd covariance_root;  // Lower triangular.
  std::vector<JointMember> members;

  // What the shared inputs add to the uncertainty of a quantity with this gradient over one
  // launch's slots.
  [[nodiscard]] double shared_u(const JointMember& member, const Eigen::VectorXd& gradient) const;
  // That gradient over all of `inputs`.
  [[nodiscard]] Eigen::VectorXd over_inputs(const JointMember& member,
                                            const Eigen::VectorXd& gradient) const;
};

// The launches' samples and fits must outlive the result.
[[nodiscard]] JointFit fit_jointly(std::span<const JointLaunch> launches);

}  // namespace slipfit
