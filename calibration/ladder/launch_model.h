// What the camera should see of a launch: the ladder's motion through the clock and the ruler.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "calibration/ladder/inputs.h"
#include "calibration/ladder/samples.h"
#include "calibration/solver/least_squares.h"

namespace slipfit {

// Frames that are missing although the timestamps run on.
struct Drop {
  double after_s = 0.0;  // The time of the last frame before them, on the stated clock.
  int frames = 0;        // Negative for repeated ones, during which the true clock stands.

  bool operator==(const Drop&) const = default;
};

// What a fit assumes besides its parameters.
struct Assumptions {
  FrictionLaw law = FrictionLaw::coulomb;
  std::vector<Drop> drops;
  std::vector<bool> set_aside;  // For each sample.

  bool operator==(const Assumptions&) const = default;
};

// A set-aside sample keeps its row with this weight, so that the fit still says what it predicts
// there, and how surely.
inline constexpr double kSetAsideWeight = 1e-15;

// A time on the stated clock, once the dropped frames are put back.
[[nodiscard]] double repaired_time_s(const Samples& samples, std::span<const Drop> drops,
                                     double time_s);

// The true time since the release of what was seen at a repaired time.
template <typename T>
[[nodiscard]] T true_time_s(std::span<const T> values, double time_s, double readout_share) {
  T elapsed_s = time_s - values[Slot::release];
  if (value_of(values[Slot::ramp_start]) < time_s) {
    elapsed_s += (values[Slot::ramp_ratio] - 1.0) * (time_s - values[Slot::ramp_start]);
  }
  return elapsed_s / values[Slot::rate_ratio] + values[Slot::readout] * readout_share;
}

// The displacement that is measured when the ball has moved by `moved_m`, but for distortion.
template <typename T>
[[nodiscard]] T measured_displacement_m(std::span<const T> values, const T& moved_m) {
  const T bent_m = moved_m * (1.0 + values[Slot::optical_bend] * moved_m);
  return values[Slot::offset] + bent_m / (values[Slot::ruler_scale] * values[Slot::optical_scale]);
}

// Model minus measurement for each sample, over `sigma_m` times its spread. `samples` must outlive
// the function.
[[nodiscard]] ResidualFunction track_residuals(const Samples& samples,
                                               const Assumptions& assumptions, double sigma_m);

// Values of the model, with their gradients over the slots in the rows of a Jacobian.
struct Prediction {
  Eigen::VectorXd values;
  Eigen::MatrixXd gradients;
};

// The displacement that would be measured at each true time since the release.
[[nodiscard]] std::optional<Prediction> predict_displacements(const Rig& rig, FrictionLaw law,
                                                              std::span<const Parameter> parameters,
                                                              std::span<const double> times_s);

// Two values: by how long the detachment follows the moment `time_s` on the repaired clock, and the
// displacement that would be measured at the detachment. Empty if the body does not detach.
[[nodiscard]] std::optional<Prediction> predict_detachment(const Rig& rig, FrictionLaw law,
                                                           std::span<const Parameter> parameters,
                                                           double time_s, double readout_share);

}  // namespace slipfit
