// One or two equal balls on rigid rods from one pivot, which may vibrate or circle. Angles run
// anticlockwise from straight down and are never wrapped. With the pivot at (X, Y):
//
//   P(phi) = ((g + Y'') sin phi + X'' cos phi) / l      Q(phi) = dP/dphi
//   phi'' = -beta phi' - P(phi)                         for a free ball
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "model/ode/integrator.h"
#include "model/ode/scalar.h"
#include "model/ode/sine.h"

namespace slipfit {

enum class Pivot {
  fixed,
  vertical,  // (0, e sin alpha), with alpha = Omega t + theta.
  circular,  // (e cos alpha, e sin alpha)
};

template <typename T>
struct Pendulums {
  Pivot pivot = Pivot::vertical;
  T l{1.0};  // From the pivot to a ball's centre, m.
  T r{0.1};  // The balls' radius, m.
  T g{9.81};
  T e{0.1};       // The pivot's amplitude, m.
  T omega{50.0};  // Its angular frequency, rad/s.
  T theta{};      // Its phase at time 0.
  T beta{0.2};    // Damping, 1/s.
  T kd{0.8};      // Restitution.

  // The difference of the angles when the balls touch.
  T delta() const {
    using std::asin;
    return 2.0 * asin(r / l);
  }
};

// Gravity as the pivot's frame feels it, over l: P = down sin phi + side cos phi.
template <typename T>
class PivotField {
 public:
  struct Pull {
    T down;
    T side;
  };

  explicit PivotField(const Pendulums<T>& p)
      : pivot_(p.pivot),
        gravity_(p.g / p.l),
        drive_(p.e * p.omega * p.omega / p.l),
        omega_(p.omega),
        theta_(p.theta) {}

  Pull at(const T& time_s) const {
    if (pivot_ == Pivot::fixed) return {gravity_, T(0.0)};
    const T alpha = omega_ * time_s + theta_;
    return {gravity_ - drive_ * sine(alpha),
            pivot_ == Pivot::circular ? -drive_ * cosine(alpha) : T(0.0)};
  }

  Pull rate_at(const T& time_s) const {
    if (pivot_ == Pivot::fixed) return {T(0.0), T(0.0)};
    const T alpha = omega_ * time_s + theta_;
    return {-drive_ * omega_ * cosine(alpha),
            pivot_ == Pivot::circular ? drive_ * omega_ * sine(alpha) : T(0.0)};
  }

  // The shorter of the swing's and the drive's periods.
  double period_s() const {
    constexpr double kSlowestRadS = 1.0;  // For a motion without gravity or drive.
    const double drive_rad_s = pivot_ == Pivot::fixed ? kSlowestRadS : std::abs(value_of(omega_));
    return 2.0 * std::numbers::pi / std::max(std::sqrt(value_of(gravity_)), drive_rad_s);
  }

 private:
  Pivot pivot_;
  T gravity_;
  T drive_;
  T omega_;
  T theta_;
};

template <typename T>
struct Swing {
  T angle_rad{};
  T rate_rad_s{};
};

// The damped Kapitza pendulum: one mode, and no events.
template <typename T>
class OneBallEquations {
 public:
  using State = std::array<T, 2>;
  enum class Mode { free };
  enum class Guard {};

  explicit OneBallEquations(const Pendulums<T>& p)
      : field_(p), beta_(p.beta), pulls_sideways_(p.pivot == Pivot::circular) {}

  State flow(Mode /*mode*/, const T& time_s, const State& state) const {
    const auto pull = field_.at(time_s);
    const T drag = beta_ * state[1];
    if (!pulls_sideways_) return {state[1], -drag - pull.down * sine(state[0])};
    return {state[1], -drag - pull.down * sine(state[0]) - pull.side * cosine(state[0])};
  }
  std::array<T, 0> guards(Mode, const T&, const State&) const { return {}; }
  Mode reset(Mode mode, Guard, const T&, State&) const { return mode; }
  bool is_final(Mode) const { return false; }
  // A ball that hangs still has no error to hold the step back.
  double max_step_s(Mode, const State&) const { return field_.period_s() / 2.0; }

 private:
  PivotField<T> field_;
  T beta_;
  bool pulls_sideways_;
};

// Two balls that collide. The last bounces of a chatter are lower than the rounding of an angle, so
// the state is the mean angle psi and the gap to the side last touched:
//
//   psi'' = -beta psi' - s P(psi) cos((delta + gap) / 2)
//   gap'' = -beta gap' - 2 s Q(psi) sin((delta + gap) / 2)      or 0 in contact, while s Q >= 0
template <typename T>
class TwoBallEquations {
 public:
  enum Index : std::size_t { kMean, kMeanRate, kGap, kGapRate };
  using State = std::array<T, 4>;
  struct Mode {
    double side = 1.0;  // s: near (+1) where phi1 - phi2 = delta, far (-1) at 2 pi - delta.
    bool in_contact = false;
  };
  enum class Guard { impact, impact_on_other_side, release };

  // A slower rebound ends the chatter.
  static constexpr double kStickRateRadS = 1e-9;
  // A start that is this near to touching, touches: an angle is typed with so many digits.
  static constexpr double kTouchRad = 1e-7;

  explicit TwoBallEquations(const Pendulums<T>& p)
      : field_(p), beta_(p.beta), kd_(p.kd), delta_(p.delta()) {}

  // For 0 <= phi1 - phi2 <= 2 pi. Balls that overlap are moved apart until they touch.
  std::pair<Mode, State> start(const Swing<T>& first, const Swing<T>& second) const {
    const T apart = first.angle_rad - second.angle_rad;
    Mode mode{.side = value_of(apart) <= std::numbers::pi ? 1.0 : -1.0};
    State state{(first.angle_rad + second.angle_rad) / 2.0,
                (first.rate_rad_s + second.rate_rad_s) / 2.0,
                (mode.side > 0.0 ? apart : kTurnRad - apart) - delta_,
                mode.side * (first.rate_rad_s - second.rate_rad_s)};
    if (value_of(state[kGap]) < kTouchRad) {
      state[kGap] = T(0.0);
      mode.in_contact = value_of(state[kGapRate]) == 0.0 && is_pressed(mode, T(0.0), state);
      if (mode.in_contact) state[kGapRate] = T(0.0);
    }
    return {mode, state};
  }

  std::array<Swing<T>, 2> swings(Mode mode, const State& state) const {
    const T opening = (delta_ + state[kGap]) / 2.0;
    const T half = mode.side > 0.0 ? opening : std::numbers::pi - opening;
    const T half_rate = mode.side * state[kGapRate] / 2.0;
    return {{{state[kMean] + half, state[kMeanRate] + half_rate},
             {state[kMean] - half, state[kMeanRate] - half_rate}}};
  }

  State flow(Mode mode, const T& time_s, const State& state) const {
    const auto [p, q] = resolved(mode, field_.at(time_s), state);
    const T opening = (delta_ + state[kGap]) / 2.0;
    return {state[kMeanRate], -beta_ * state[kMeanRate] - p * cosine(opening), state[kGapRate],
            mode.in_contact ? T(0.0) : -beta_ * state[kGapRate] - 2.0 * q * sine(opening)};
  }

  std::array<T, 3> guards(Mode mode, const T& time_s, const State& state) const {
    const T idle(kIdleGuard);
    if (mode.in_contact) return {idle, idle, resolved(mode, field_.at(time_s), state)[1]};
    return {state[kGap], kTurnRad - 2.0 * delta_ - state[kGap], idle};
  }

  T guard_rate(Mode mode, const T& time_s, const State& state) const {
    if (!mode.in_contact) return state[kGapRate];
    return resolved(mode, field_.rate_at(time_s), state)[1] -
           resolved(mode, field_.at(time_s), state)[0] * state[kMeanRate];
  }

  Mode reset(Mode mode, Guard guard, const T& time_s, State& state) const {
    mode.in_contact = false;
    if (guard == Guard::release) return mode;
    if (guard == Guard::impact_on_other_side) mode.side = -mode.side;
    state[kGap] = T(0.0);
    state[kGapRate] *= guard == Guard::impact ? -kd_ : kd_;
    if (value_of(state[kGapRate]) < kStickRateRadS) {
      state[kGapRate] = T(0.0);
      mode.in_contact = is_pressed(mode, time_s, state);
    }
    return mode;
  }

  bool is_final(Mode /*mode*/) const { return false; }
  // Short enough that the gap turns at most once.
  double max_step_s(Mode, const State&) const { return field_.period_s() / 8.0; }

 private:
  // s P(psi) and s Q(psi).
  static std::array<T, 2> resolved(Mode mode, const typename PivotField<T>::Pull& pull,
                                   const State& state) {
    const T s = mode.side * sine(state[kMean]);
    const T c = mode.side * cosine(state[kMean]);
    return {pull.down * s + pull.side * c, pull.down * c - pull.side * s};
  }
  bool is_pressed(Mode mode, const T& time_s, const State& state) const {
    return value_of(resolved(mode, field_.at(time_s), state)[1]) > 0.0;
  }

  PivotField<T> field_;
  T beta_;
  T kd_;
  T delta_;
};

}  // namespace slipfit
