// The sphere-groove ladder as a system for the integrator. The origin is in the corner, x runs
// along the floor and y up the wall; xi is x of ball 1's centre, and phi the rod's angle from the
// wall. With S = sin(phi), C = cos(phi), w = phi', and gravity turned by the floor's tilt:
//
//   M (xi'' - d1 C phi'' + d1 S w^2) = N2 - mu1 N1 + M gx
//   M (     - d1 S phi'' - d1 C w^2) = N1 + mu2 N2 - M gy
//   J phi'' = (d1 S - mu1 (r1 + d1 C)) N1 - (d2 C + mu2 (r2 + d2 S)) N2
//
// On the wall xi = r2 + L S; after detachment N2 = 0.
#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include "model/contact/friction.h"
#include "model/contact/unevenness.h"
#include "model/ode/integrator.h"
#include "model/systems/ladder_body.h"

namespace slipfit {

template <typename T>
struct Ladder {
  LadderBody<T> body;
  Friction<T> floor;
  Friction<T> wall;
  T angle_rad{std::numbers::pi / 6.0};  // At the release.
  T floor_tilt_rad{};                   // Positive downhill from the wall.
  T gravity_m_s2{9.81};
  // phi' at the release. A negative value is no physical push up the wall: friction keeps its
  // direction, so that a fit can pass smoothly through zero.
  T push_rad_s{};
  Unevenness<T>
      unevenness;  // Along the floor, from the lower ball's rest; the wall is its second contact.
};

enum class LadderMode {
  wall,
  slide,
  // The outcomes.
  rests,         // It never starts.
  lands,         // Ball 2 reaches the floor.
  stops,         // The slip at the floor falls to zero.
  leaves_floor,  // N1 falls to zero.
  meets_wall,    // Ball 2 comes back to the wall.
  jams,          // The sliding equations have no solution: Painleve's paradox.
};

template <typename T>
class LadderEquations {
 public:
  enum Index : std::size_t { kPhi, kRate, kXi, kSpeed };
  using State = std::array<T, 4>;
  using Mode = LadderMode;
  enum class Guard { jam, detachment, landing, stop, lift_off, wall_met };

  struct Response {
    T phi_acceleration;
    T xi_acceleration;
    T n1;          // N1 / M
    T n2;          // N2 / M
    T inertia_m2;  // What resists phi'', over M. Friction can turn it negative.
  };

  explicit LadderEquations(const Ladder<T>& ladder)
      : ladder_(ladder), mass_(mass_properties(ladder.body)) {
    using std::cos, std::sin;
    gyration_m2_ = mass_.inertia_kg_m2 / mass_.mass_kg;
    gx_ = ladder.gravity_m_s2 * sin(ladder.floor_tilt_rad);
    gy_ = ladder.gravity_m_s2 * cos(ladder.floor_tilt_rad);
    rest_m_ = on_wall(ladder.angle_rad, T(0.0))[kXi];
  }

  const Ladder<T>& ladder() const { return ladder_; }
  const MassProperties<T>& mass() const { return mass_; }

  State on_wall(const T& phi, const T& w) const {
    using std::cos, std::sin;
    const LadderBody<T>& body = ladder_.body;
    return {phi, w, body.upper_radius_m + body.length_m * sin(phi), body.length_m * cos(phi) * w};
  }

  T floor_slip_m_s(const State& state) const {
    return state[kSpeed] + ladder_.body.lower_radius_m * state[kRate];
  }
  T floor_mu(const State& state) const {
    const T slip_m_s = floor_slip_m_s(state);
    const T mu = ladder_.floor.coefficient(slip_m_s);
    return ladder_.unevenness.is_even()
               ? mu
               : mu * ladder_.unevenness.factor(state[kXi] - rest_m_, slip_m_s);
  }
  T wall_mu(const T& slip_m_s) const {
    const T mu = ladder_.wall.coefficient(slip_m_s);
    return ladder_.unevenness.is_even() ? mu : mu * ladder_.unevenness.second_factor(slip_m_s);
  }

  Response respond(Mode mode, const State& state) const {
    using std::cos, std::sin;
    const LadderBody<T>& body = ladder_.body;
    const T s = sin(state[kPhi]);
    const T c = cos(state[kPhi]);
    const T& w = state[kRate];
    const T w2 = w * w;
    const T d1s = mass_.centre_m * s;
    const T d1c = mass_.centre_m * c;
    const T mu1 = floor_mu(state);
    const T arm1 = d1s - mu1 * (body.lower_radius_m + d1c);
    const T y0 = gy_ - d1c * w2;  // n1 + mu2 n2 = y0 - d1 S phi''
    if (mode == Mode::slide) {
      const T inertia = gyration_m2_ + arm1 * d1s;
      const T alpha = arm1 * y0 / inertia;
      const T n1 = y0 - d1s * alpha;
      return {alpha, gx_ - mu1 * n1 + d1c * alpha - d1s * w2, n1, T(0.0), inertia};
    }
    const T ls = body.length_m * s;
    const T lc = body.length_m * c;
    const T d2s = ls - d1s;
    const T d2c = lc - d1c;
    const T mu2 = wall_mu((ls + body.upper_radius_m) * w);
    const T arm2 = d2c + mu2 * (body.upper_radius_m + d2s);
    const T x0 = -gx_ - d2s * w2;  // n2 - mu1 n1 = x0 + d2 C phi''
    const T coupling = 1.0 + mu1 * mu2;
    const T arm_y = arm1 - mu1 * arm2;
    const T arm_x = arm2 + mu2 * arm1;
    const T inertia = gyration_m2_ * coupling + arm_y * d1s + arm_x * d2c;
    const T alpha = (arm_y * y0 - arm_x * x0) / inertia;
    const T x = x0 + d2c * alpha;
    const T n1 = (y0 - d1s * alpha - mu2 * x) / coupling;
    return {alpha, lc * alpha - ls * w2, n1, x + mu1 * n1, inertia};
  }

  State flow(Mode mode, const T& /*time_s*/, const State& state) const {
    const Response response = respond(mode, state);
    return {state[kRate], response.phi_acceleration, state[kSpeed], response.xi_acceleration};
  }

  std::array<T, 6> guards(Mode mode, const T& /*time_s*/, const State& state) const {
    using std::cos, std::sin;
    // Ball 2 leaves the wall as t^3, so at first its gap is below the integrator's error.
    constexpr double kWallGiveM = 1e-6;
    const LadderBody<T>& body = ladder_.body;
    const Response response = respond(mode, state);
    const T idle(kIdleGuard);
    const T gap_m = state[kXi] - body.upper_radius_m - body.length_m * sin(state[kPhi]);
    return {response.inertia_m2,
            mode == Mode::wall ? response.n2 : idle,
            body.lower_radius_m + body.length_m * cos(state[kPhi]) - body.upper_radius_m,
            value_of(ladder_.push_rad_s) < 0.0 ? idle : floor_slip_m_s(state),
            response.n1,
            mode == Mode::slide ? gap_m + kWallGiveM : idle};
  }

  Mode reset(Mode /*mode*/, Guard guard, const T& /*time_s*/, State& /*state*/) const {
    constexpr Mode kAfter[] = {Mode::jams,  Mode::slide,        Mode::lands,
                               Mode::stops, Mode::leaves_floor, Mode::meets_wall};
    return kAfter[static_cast<int>(guard)];
  }

  bool is_final(Mode mode) const { return mode != Mode::wall && mode != Mode::slide; }

  // Near the sticking limit the values barely move while their derivatives grow on the time scale
  // sqrt(L / g), so the error control alone would allow steps that are too long.
  double max_step_s(Mode /*mode*/, const State& state) const {
    return std::min(
        0.5 * std::sqrt(value_of(ladder_.body.length_m) / value_of(ladder_.gravity_m_s2)),
        ladder_.unevenness.max_step_s(value_of(state[kSpeed])));
  }

 private:
  Ladder<T> ladder_;
  MassProperties<T> mass_;
  T gyration_m2_;
  T gx_;
  T gy_;
  T rest_m_;
};

}  // namespace slipfit
