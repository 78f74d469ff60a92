// What the instrument should read of a launch: the model's motion through the clock and the optics.
//
//   true time = (t - release + (ramp_ratio - 1) max(0, t - ramp_start)) / rate_ratio + readout h
//   length    = (c + d (1 + bend . d)) / (ruler_scale optical_scale),  d = true position - c
//   angle     = phi / angle_scale + angle_zero + foreshortening sin(2 phi) / 2
//
// with t on the stated clock, h the readout share and c the centres. `offset` is added to the first
// channel.
#pragma once

#include <span>

#include "calibration/fit/samples.h"

namespace slipfit {

[[nodiscard]] double true_time_s(std::span<const Parameter> parameters, Instant instant);

// Its gradient over the slots.
[[nodiscard]] Eigen::VectorXd true_time_gradient(std::span<const Parameter> parameters,
                                                 Instant instant);

// The instant at which a true time falls, in the first row's part of the image and with no ramp.
[[nodiscard]] Instant instant_at(std::span<const Parameter> parameters, double true_time_s);

// Every channel at the first instant, then at the second, and so on; and if asked their Jacobian
// over the slots. The instrument's columns are filled even where a slot is fixed. Returns false
// where the model has no answer.
[[nodiscard]] bool predict_readings(const Problem& problem, std::span<const Parameter> parameters,
                                    std::span<const Instant> instants, Eigen::VectorXd& readings,
                                    Eigen::MatrixXd* jacobian);

}  // namespace slipfit
