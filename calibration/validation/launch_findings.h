// What the user must be told about one launch.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "calibration/validation/validation.h"

namespace slipfit {

// Of the selected hypothesis, and of the speed check.
[[nodiscard]] std::vector<Finding> fault_findings(const Validation& validation);

// Of what is left in the residuals, by the checks `left` of the selected hypothesis; of the
// repairs; and of the values that were assumed.
void add_residual_findings(Validation& validation, std::span<const Check> left,
                           double significance);

// A push's figures: "push_rad_s" and "push_u_rad_s" for one in rad/s.
void set_push_figures(Finding& finding, std::string unit, double value, double u);

// "phi1 (rad)".
[[nodiscard]] std::string channel_subject(const Problem& problem, std::size_t channel);

}  // namespace slipfit
