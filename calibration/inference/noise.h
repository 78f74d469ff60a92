// The noise of a track, and whether anything but noise is left, judged from a fit's residuals.
#pragma once

#include <span>

#include "calibration/analysis.h"

namespace slipfit {

// In the unit of the residuals.
struct NoiseLevel {
  double sigma = 0.0;        // Their RMS, corrected for the fitted parameters.
  double white_sigma = 0.0;  // The part that changes from point to point; blind to smooth patterns.
  double correlation = 0.0;  // Between neighbours.
  double inflation = 1.0;    // How many points are worth one independent point.
  double degrees_of_freedom = 1.0;  // Of effective_sigma().

  // The sigma of independent errors that would disturb a smooth fit as much.
  [[nodiscard]] double effective_sigma() const;
  // The RMS of their smooth part. One of variance p in white noise of variance w has the
  // correlation p / (p + w).
  [[nodiscard]] double smooth_sigma() const;
};

// `residuals` are one channel's, in order of time; `parameters` were fitted to them.
[[nodiscard]] NoiseLevel noise_level(std::span<const double> residuals, double parameters);

// The white sigma again, from a median, so that a few spikes or steps do not raise it.
[[nodiscard]] double robust_white_sigma(std::span<const double> residuals);

struct PatternOptions {
  double parameters = 0.0;  // Fitted to these residuals.
  double allowance = 0.0;   // RMS of smooth measuring errors, which are no fault of the model.
  double signal = 0.0;  // Range of the measured motion. Noise near it leaves the check no power.
  double significance = 1e-3;  // Of failing on pure noise.
};

// Fails if the residuals are smoother than noise can be (von Neumann's ratio) and their smooth
// part exceeds the allowance. `measured` is their RMS, `model` what noise alone would give, and
// `smallest_seen` the RMS of the faintest pattern that fails. The caller sets `unit` and `launch`.
[[nodiscard]] Check check_residual_pattern(std::span<const double> residuals,
                                           const PatternOptions& options);

}  // namespace slipfit
