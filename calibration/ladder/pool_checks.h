// Checks and findings that concern the pooled result. None of them can fail the model.
#pragma once

#include <span>
#include <vector>

#include "calibration/ladder/pooled_estimate.h"

namespace slipfit {

// Each launch against what the others predict for it, in the order of `mu.values`.
[[nodiscard]] std::vector<Check> check_against_others(const PooledEstimate& mu);

// Adds the comparison with the rig's reference mu, if it has one, and a finding if they differ.
void add_reference_check(Analysis& analysis, const Rig& rig);

// Adds findings for launches that scatter, for an interval that a limit makes lopsided, and for
// parameters that the data cannot tell apart. `analysis.parameters` must be complete.
void add_pool_findings(Analysis& analysis, const PooledEstimate& mu, const JointMember& typical);

}  // namespace slipfit
