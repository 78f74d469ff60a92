// One parameter over all launches, with its whole uncertainty and where that comes from.
#pragma once

#include <span>
#include <vector>

#include "calibration/inference/pooling.h"
#include "calibration/ladder/joint_fit.h"

namespace slipfit {

struct PoolMember {
  const JointMember* joint = nullptr;
  double model_u = 0.0;
};

struct PooledEstimate {
  Estimate estimate;
  double degrees_of_freedom = 0.0;
  std::vector<BudgetLine> budget;
  // Each launch, with the uncertainty by which it may differ from the others without any scatter.
  std::vector<OwnValue> values;
  Pooled pooled;
  Eigen::VectorXd gradient;  // Over the joint fit's inputs.
  double own_u = 0.0;        // Tracking, release times and scatter.
  double model_u = 0.0;
};

// `members` is not empty. `least_between_sd` is a scatter that is expected of the launches.
[[nodiscard]] PooledEstimate pool_slot(const JointFit& joint, std::span<const PoolMember> members,
                                       std::size_t slot, double least_between_sd = 0.0);

// One launch's value of a slot, with its whole uncertainty.
[[nodiscard]] Estimate launch_estimate(const JointFit& joint, const PoolMember& member,
                                       std::size_t slot);

}  // namespace slipfit
