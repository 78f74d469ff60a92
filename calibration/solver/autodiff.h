// Turns residuals written for any scalar into a ResidualFunction, by Ceres' dual numbers.
#pragma once

#include <ceres/jet.h>

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "calibration/solver/least_squares.h"

namespace slipfit {

// `model(std::span<const Jet> values, std::vector<Jet>& results)` gets every parameter's value and
// an empty vector to fill, and returns false where it has no answer. A Jet has kStride derivatives;
// more free parameters than that take several passes.
template <int kStride, typename Model>
[[nodiscard]] bool differentiate(const Model& model, std::span<const Parameter> parameters,
                                 Eigen::VectorXd& results, Eigen::MatrixXd& jacobian) {
  using Jet = ceres::Jet<double, kStride>;
  std::vector<int> free;
  for (int i = 0; i < std::ssize(parameters); ++i) {
    if (!parameters[i].fixed) free.push_back(i);
  }
  const int count = static_cast<int>(free.size());
  for (int first = 0; first < std::max(count, 1); first += kStride) {
    const int width = std::min(kStride, count - first);
    std::vector<Jet> values;
    std::vector<Jet> rows;
    for (const Parameter& parameter : parameters) values.emplace_back(parameter.value);
    for (int k = 0; k < width; ++k) values[free[first + k]].v[k] = 1.0;
    if (!model(std::span<const Jet>(values), rows)) return false;
    if (first == 0) {
      results.resize(std::ssize(rows));
      jacobian.setZero(std::ssize(rows), std::ssize(parameters));
    }
    for (Eigen::Index row = 0; row < results.size(); ++row) {
      results[row] = rows[row].a;
      for (int k = 0; k < width; ++k) jacobian(row, free[first + k]) = rows[row].v[k];
    }
  }
  return true;
}

// For a model that takes doubles too.
template <int kStride, typename Model>
[[nodiscard]] ResidualFunction differentiated(Model model) {
  return [model = std::move(model)](std::span<const Parameter> parameters,
                                    Eigen::VectorXd& residuals, Eigen::MatrixXd* jacobian) {
    if (jacobian != nullptr) return differentiate<kStride>(model, parameters, residuals, *jacobian);
    std::vector<double> values;
    std::vector<double> rows;
    for (const Parameter& parameter : parameters) values.push_back(parameter.value);
    if (!model(std::span<const double>(values), rows)) return false;
    residuals = Eigen::Map<const Eigen::VectorXd>(rows.data(), std::ssize(rows));
    return true;
  };
}

}  // namespace slipfit
