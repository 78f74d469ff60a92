// The models are templates on their scalar: a double, or a dual number such as ceres::Jet.
#pragma once

#include <cmath>
#include <numbers>

namespace slipfit {

inline constexpr double kTurnRad = 2.0 * std::numbers::pi;

// The value without its derivatives, for decisions and for step sizes.
inline double value_of(double x) { return x; }
template <typename Dual>
double value_of(const Dual& x) {
  return x.a;
}

}  // namespace slipfit
