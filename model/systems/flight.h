// A body in free flight with quadratic drag, as a system for the integrator:
//
//   r'' = gravity - drag |r'| r',   drag = rho Cd A / (2 m)
#pragma once

#include <array>
#include <cmath>

#include "model/ode/integrator.h"

namespace slipfit {

template <typename T>
struct Flight {
  using State = std::array<T, 4>;  // x, y, x' and y'.
  enum class Mode { flies };
  enum class Guard { none };

  std::array<T, 2> gravity_m_s2;
  T drag_per_m;

  State flow(Mode, const T& /*time_s*/, const State& s) const {
    using std::sqrt;
    constexpr double kTiny = 1e-12;  // Keeps the root's derivative finite for a body at rest.
    const T braking = drag_per_m * sqrt(s[2] * s[2] + s[3] * s[3] + kTiny);
    return {s[2], s[3], gravity_m_s2[0] - braking * s[2], gravity_m_s2[1] - braking * s[3]};
  }
  std::array<T, 1> guards(Mode, const T& /*time_s*/, const State&) const { return {T(kIdleGuard)}; }
  Mode reset(Mode mode, Guard, const T& /*time_s*/, State&) const { return mode; }
  bool is_final(Mode) const { return false; }
  double max_step_s(Mode, const State&) const { return 1.0; }
};

}  // namespace slipfit
