// The Chaplygin sleigh with dry friction: two rear legs A (right) and B (left) that slip in any
// direction, and a front blade C that never slips sideways. After A. Yu. Shamin, Russian Journal of
// Nonlinear Dynamics 15(2), 2019. With L = b + c, l^2 = a^2 + L^2, i = J/m + c^2, reactions n per
// unit mass, and the legs' slip speeds uA, uB = hypot(v +- a w, L w):
//
//   v' + c w^2   = -k nA (v + a w)/uA - k nB (v - a w)/uB - kc sign(v) nC     forward force
//   i w' - c v w = -k nA (l^2 w + a v)/uA - k nB (l^2 w - a v)/uB             yaw about the blade
//   nA + nB + nC = g
//   b (nA + nB) - c nC = h (v' + c w^2)                                       pitch
//   a (nA - nB)  = h (v w - c w')                                             roll
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "model/ode/integrator.h"

namespace slipfit {

template <typename T>
struct Sleigh {
  T m{0.5};    // Mass, kg.
  T J{0.002};  // Inertia about the vertical through the centre of mass, kg m^2.
  T a{0.06};   // Half the distance between the legs, m.
  T b{0.05};   // From the centre of mass back to the legs, m.
  T c{0.07};   // From the centre of mass forward to the blade, m.
  T h{0.02};   // Height of the centre of mass, m.
  T k{0.3};    // Friction of the legs.
  T kc{0.2};   // Friction along the blade.
  T g{9.81};
  // A fit turns this off, so that a trial that would tip still gives smooth residuals.
  bool stops_at_lift_off = true;
};

enum class SleighMode {
  forward,
  backward,
  spin_left,  // Friction holds the blade.
  spin_right,
  // The outcomes.
  rest,
  lift_off_a,
  lift_off_b,
  lift_off_c,
};

template <typename T>
class SleighEquations {
 public:
  enum Index : std::size_t { kX, kY, kPhi, kSpeed, kRate };  // x and y are the blade's.
  using State = std::array<T, 5>;
  using Mode = SleighMode;
  enum class Guard { stop, blade_stop, lift_off_a, lift_off_b, lift_off_c };

  struct Response {
    T acceleration;
    T turn_acceleration;
    std::array<T, 3> reactions;  // Of A, B and C, per unit mass.
  };

  // At a joint stop the directions of friction are 0/0, so the motion ends at this speed.
  static constexpr double kStopSpeedMS = 1e-9;

  explicit SleighEquations(const Sleigh<T>& sleigh)
      : sleigh_(sleigh),
        wheelbase_(sleigh.b + sleigh.c),
        reach2_(sleigh.a * sleigh.a + wheelbase_ * wheelbase_),
        gyration2_(sleigh.J / sleigh.m + sleigh.c * sleigh.c) {}

  // W: friction can hold the blade while w^2 <= W. Negative if it never can.
  T stagnation_rate2() const {
    const Sleigh<T>& p = sleigh_;
    const T q = p.c * p.c * p.k * p.k * p.h;
    return p.g * (gyration2_ * p.b * p.kc - q) /
           (gyration2_ * p.c * (wheelbase_ + p.kc * p.h) + q * p.h);
  }

  Mode mode_of(const State& state) const {
    const double v = value_of(state[kSpeed]);
    const double w = value_of(state[kRate]);
    if (value_of(speed(state)) <= kStopSpeedMS) return Mode::rest;
    if (v != 0.0) return v > 0.0 ? Mode::forward : Mode::backward;
    if (w * w > value_of(stagnation_rate2())) return Mode::backward;
    return w > 0.0 ? Mode::spin_left : Mode::spin_right;
  }

  Response respond(Mode mode, const State& state) const {
    if (is_sliding(mode)) return slide(direction(mode), state[kSpeed], state[kRate]);
    return spin(direction(mode), state[kRate]);
  }

  State flow(Mode mode, const T& /*time_s*/, const State& state) const {
    using std::cos, std::sin;
    const Response response = respond(mode, state);
    return {state[kSpeed] * cos(state[kPhi]), state[kSpeed] * sin(state[kPhi]), state[kRate],
            response.acceleration, response.turn_acceleration};
  }

  std::array<T, 5> guards(Mode mode, const T& /*time_s*/, const State& state) const {
    const T idle(kIdleGuard);
    const auto n = sleigh_.stops_at_lift_off ? respond(mode, state).reactions
                                             : std::array<T, 3>{idle, idle, idle};
    if (!is_sliding(mode)) return {direction(mode) * state[kRate], idle, n[0], n[1], n[2]};
    return {speed(state) - kStopSpeedMS, direction(mode) * state[kSpeed], n[0], n[1], n[2]};
  }

  Mode reset(Mode mode, Guard guard, const T& /*time_s*/, State& state) const {
    if (guard >= Guard::lift_off_a) {
      // A switch of mode may turn two reactions negative at once.
      constexpr Mode kLifts[] = {Mode::lift_off_a, Mode::lift_off_b, Mode::lift_off_c};
      const std::array<T, 3> n = respond(mode, state).reactions;
      return kLifts[std::min_element(n.begin(), n.end()) - n.begin()];
    }
    state[kSpeed] = T(0.0);
    if (guard == Guard::stop) state[kRate] = T(0.0);
    return mode_of(state);
  }

  bool is_final(Mode mode) const { return mode >= Mode::rest; }

  // A step takes off at most half of the speed, so none passes the singular point at the stop.
  double max_step_s(Mode mode, const State& state) const {
    constexpr double kLongestS = 0.02;  // Too short to hide a reaction's dip below zero.
    if (!is_sliding(mode)) return kLongestS;
    const double leverage = std::sqrt(1.0 + value_of(reach2_) / value_of(gyration2_));
    const double braking_m_s2 =
        value_of(sleigh_.g) * std::max(leverage * value_of(sleigh_.k), value_of(sleigh_.kc));
    return std::min(kLongestS, 0.5 * value_of(speed(state)) / braking_m_s2);
  }

  static bool is_sliding(Mode mode) { return mode == Mode::forward || mode == Mode::backward; }

 private:
  static double direction(Mode mode) {
    if (mode == Mode::forward || mode == Mode::spin_left) return 1.0;
    return mode == Mode::backward || mode == Mode::spin_right ? -1.0 : 0.0;
  }

  // The kinetic energy is m speed^2 / 2.
  T speed(const State& state) const {
    using std::sqrt;
    return sqrt(state[kSpeed] * state[kSpeed] + gyration2_ * state[kRate] * state[kRate]);
  }

  // Pitch and roll, with v', w' and nC put in, are two linear equations for nA and nB.
  Response slide(double sign, const T& v, const T& w) const {
    using std::sqrt;
    const Sleigh<T>& p = sleigh_;
    struct Drag {
      T force;
      T torque;
    };
    const auto leg = [&](const T& offset) {
      const T along = v + offset * w;
      const T per_slip = p.k / sqrt(along * along + wheelbase_ * wheelbase_ * w * w);
      return Drag{along * per_slip, (reach2_ * w + offset * v) * per_slip};
    };
    const Drag right = leg(p.a);
    const Drag left = leg(-p.a);
    const T blade = sign * p.kc;
    const T tilt = p.h * p.c / gyration2_;
    const T pitch_a = wheelbase_ + p.h * (right.force - blade);
    const T pitch_b = wheelbase_ + p.h * (left.force - blade);
    const T pitch = p.g * (p.c - p.h * blade);
    const T roll_a = p.a - tilt * right.torque;
    const T roll_b = -p.a - tilt * left.torque;
    const T roll = (p.h - tilt * p.c) * v * w;
    const T determinant = pitch_a * roll_b - pitch_b * roll_a;
    const T na = (pitch * roll_b - pitch_b * roll) / determinant;
    const T nb = (pitch_a * roll - pitch * roll_a) / determinant;
    const T nc = p.g - na - nb;
    return {-right.force * na - left.force * nb - blade * nc - p.c * w * w,
            (p.c * v * w - right.torque * na - left.torque * nb) / gyration2_,
            {na, nb, nc}};
  }

  // With sign 0 this is rest.
  Response spin(double sign, const T& w) const {
    using std::sqrt;
    const Sleigh<T>& p = sleigh_;
    const T legs = p.c * (p.g + p.h * w * w) / wheelbase_;
    const T turn_acceleration = -sign * p.k * sqrt(reach2_) * legs / gyration2_;
    const T excess = -p.h * p.c * turn_acceleration / p.a;
    return {T(0.0), turn_acceleration, {(legs + excess) / 2.0, (legs - excess) / 2.0, p.g - legs}};
  }

  Sleigh<T> sleigh_;
  T wheelbase_;  // L
  T reach2_;     // l^2
  T gyration2_;  // i
};

template <typename T>
[[nodiscard]] Trajectory<SleighEquations<T>> throw_sleigh(
    const SleighEquations<T>& sleigh, const typename SleighEquations<T>::State& start,
    const IntegratorOptions& options = {}) {
  return integrate(sleigh, sleigh.mode_of(start), start, options);
}

}  // namespace slipfit
