// From one track's fit to its estimates, checks, findings and verdict.
#pragma once

#include <optional>
#include <vector>

#include "calibration/analysis.h"
#include "calibration/rigs/fit/staged_fit.h"

namespace slipfit {

// A symbol's value from one track, with its uncertainty taken apart for pooling.
struct TrackValue {
  std::size_t symbol = 0;
  double value = 0.0;
  double u_own = 0.0;
  double degrees_of_freedom = 0.0;  // Of u_own.
  std::vector<BudgetLine> shared;   // What the rig's and the camera's errors add.
};

struct JudgedTrack {
  LaunchResult launch;
  std::vector<TrackValue> wanted;  // In the order asked for.
  std::vector<Check> checks;
  std::vector<Finding> findings;
  std::optional<Finding> breakdown;  // If the fitted model ceases to hold within the track.
};

[[nodiscard]] JudgedTrack judge_track(const ModelDefinition& model, const TrackProblem& problem,
                                      const TrackFit& fit, const std::vector<std::size_t>& wanted);

// With an interval that keeps to the symbol's range.
[[nodiscard]] Estimate estimate_of(const Symbol& symbol, double value, double u,
                                   double degrees_of_freedom);

}  // namespace slipfit
