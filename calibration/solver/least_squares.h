// Weighted least squares with Gaussian priors and bounds, solved by Ceres.
#pragma once

#include <Eigen/Core>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace slipfit {

struct Prior {
  double mean = 0.0;
  double u = 0.0;  // Positive.
};

struct Parameter {
  std::string name;
  double value = 0.0;
  std::optional<Prior> prior;
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();
  bool fixed = false;
};

// Sizes and fills the residuals, each divided by its sigma, and if asked their Jacobian: a column
// for every parameter, which may be zero for a fixed one. The number of residuals must not change
// within a solve. Returns false where the model has no answer. It is never called out of bounds.
// `differentiated` in autodiff.h makes one from a template.
using ResidualFunction = std::function<bool(std::span<const Parameter> parameters,
                                            Eigen::VectorXd& residuals, Eigen::MatrixXd* jacobian)>;

struct Solution {
  std::vector<Parameter> parameters;
  Eigen::VectorXd residuals;  // Of the measurements alone, like the Jacobian.
  Eigen::MatrixXd jacobian;
  bool converged = false;

  [[nodiscard]] double prior_chi_square() const;
  [[nodiscard]] double chi_square() const { return residuals.squaredNorm() + prior_chi_square(); }
};

struct SolveOptions {
  int max_iterations = 50;           // 0 only evaluates the start.
  double function_tolerance = 1e-6;  // Relative change of chi-square that ends the search.
};

// Minimises the sum of squared residuals and priors. Empty if the model has no answer at the start.
[[nodiscard]] std::optional<Solution> solve_least_squares(const ResidualFunction& function,
                                                          std::vector<Parameter> start,
                                                          const SolveOptions& options = {});

}  // namespace slipfit
