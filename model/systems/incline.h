// A body on a slope, as a system for the integrator. With s the distance downhill, theta the slope
// and k = J / (m r^2) for a body that rolls:
//
//   (1 + k) s'' = g (sin(theta) - mu cos(theta) sign(s'))
#pragma once

#include <array>
#include <cmath>

#include "model/contact/friction.h"
#include "model/contact/unevenness.h"
#include "model/ode/integrator.h"

namespace slipfit {

template <typename T>
struct Incline {
  using State = std::array<T, 2>;  // s and s'.
  enum class Mode { down, up, rests };
  enum class Guard { stop };

  Friction<T> friction;
  T along_m_s2;   // g sin(theta) / (1 + k)
  T normal_m_s2;  // g cos(theta) / (1 + k)
  Unevenness<T> unevenness;

  T mu_at(const T& s_m, const T& slip_m_s) const {
    return friction.coefficient(slip_m_s) * unevenness.factor(s_m, slip_m_s);
  }

  Mode mode_at(const T& speed_m_s) const {
    if (value_of(speed_m_s) != 0.0) return value_of(speed_m_s) > 0.0 ? Mode::down : Mode::up;
    return friction.at_rest() * value_of(normal_m_s2) >= value_of(along_m_s2) ? Mode::rests
                                                                              : Mode::down;
  }

  State flow(Mode mode, const T& /*time_s*/, const State& s) const {
    const double sign = mode == Mode::up ? -1.0 : 1.0;
    return {s[1], along_m_s2 - sign * mu_at(s[0], sign * s[1]) * normal_m_s2};
  }
  std::array<T, 1> guards(Mode mode, const T& /*time_s*/, const State& s) const {
    return {mode == Mode::up ? -s[1] : s[1]};
  }
  Mode reset(Mode mode, Guard, const T& /*time_s*/, State& s) const {
    s[1] = T(0.0);
    return mode == Mode::up ? mode_at(s[1]) : Mode::rests;
  }
  bool is_final(Mode mode) const { return mode == Mode::rests; }
  double max_step_s(Mode, const State& s) const {
    return std::min(unevenness.is_even() ? 1.0 : 0.05, unevenness.max_step_s(value_of(s[1])));
  }
};

}  // namespace slipfit
