#pragma once

#include <ceres/jet.h>
#include <doctest/doctest.h>

#include <cmath>
#include <vector>

namespace slipfit::testing {

using Jet = ceres::Jet<double, 1>;

// `f(std::vector<T>)` gives a vector of T. Every derivative must meet its central difference.
template <typename Function>
void check_derivatives(const Function& f, const std::vector<double>& at, double tolerance) {
  for (std::size_t i = 0; i < at.size(); ++i) {
    std::vector<Jet> dual(at.begin(), at.end());
    dual[i].v[0] = 1.0;
    const std::vector<Jet> exact = f(dual);
    const double size = at[i] == 0.0 ? 1.0 : std::abs(at[i]);
    std::vector<double> above = at;
    std::vector<double> below = at;
    above[i] += 1e-6 * size;
    below[i] -= 1e-6 * size;
    const std::vector<double> high = f(above);
    const std::vector<double> low = f(below);
    for (std::size_t k = 0; k < exact.size(); ++k) {
      INFO("output ", k, " by input ", i);
      CHECK(exact[k].v[0] * size == doctest::Approx((high[k] - low[k]) / 2e-6).epsilon(tolerance));
    }
  }
}

}  // namespace slipfit::testing
