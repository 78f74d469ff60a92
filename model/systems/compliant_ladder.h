// The ladder on contacts that give way, as a system for the integrator. Contact 1 is the floor.
#pragma once

#include <array>
#include <cmath>
#include <numbers>
#include <optional>

#include "model/contact/compliance.h"
#include "model/ode/integrator.h"
#include "model/systems/ladder_body.h"

namespace slipfit {

struct CompliantLadder {
  LadderBody<double> body;
  MassProperties<double> mass = mass_properties(body);
  std::array<NormalLaw, 2> normal;
  std::array<SmoothFriction, 2> friction;
  double angle_rad = 0.0;
  double gravity_m_s2 = 9.81;
  double gap_m = 1e-4;  // From the wall, at which the upper ball has left for good.
  double longest_step_s = HUGE_VAL;

  // The angle, the penetrations, their rates, and the bristles.
  enum Index { kPhi, kP1, kP2, kRate, kP1Rate, kP2Rate, kB1, kB2 };
  using State = std::array<double, 8>;
  // The flow is the same on the wall and off it: the modes only time each parting.
  enum class Mode { wall, off_wall, detaches, lands };
  enum class Guard { touch, gap, landing };

  struct Forces {
    double n1, n2, t1, t2;  // T1 points away from the wall, and T2 up.
    double b1_rate, b2_rate;
  };

  // Small oscillations about the rigid reactions at the release.
  struct Ringing {
    double low_hz, high_hz;
    double p1_m, p2_m;  // The penetrations that bear those reactions.
  };

  Forces forces(const State& s) const { return forces(s, std::sin(s[kPhi]), std::cos(s[kPhi])); }
  double xi_m(const State& s) const {
    return body.upper_radius_m - s[kP2] + body.length_m * std::sin(s[kPhi]);
  }

  State flow(Mode /*mode*/, double /*time_s*/, const State& s) const {
    const double sine = std::sin(s[kPhi]);
    const double cosine = std::cos(s[kPhi]);
    const double d1 = mass.centre_m;
    const double d2 = body.length_m - d1;
    const Forces f = forces(s, sine, cosine);
    const double alpha = (d1 * sine * f.n1 + (body.lower_radius_m + d1 * cosine) * f.t1 -
                          d2 * cosine * f.n2 - (body.upper_radius_m + d2 * sine) * f.t2) /
                         mass.inertia_kg_m2;
    const double w2 = s[kRate] * s[kRate];
    return {s[kRate],
            s[kP1Rate],
            s[kP2Rate],
            alpha,
            gravity_m_s2 - (f.n1 + f.t2) / mass.mass_kg - d1 * (sine * alpha + cosine * w2),
            -(f.n2 + f.t1) / mass.mass_kg + d2 * (cosine * alpha - sine * w2),
            f.b1_rate,
            f.b2_rate};
  }
  std::array<double, 3> guards(Mode mode, double /*time_s*/, const State& s) const {
    return {mode == Mode::wall ? s[kP2] : -s[kP2], s[kP2] + gap_m,
            body.lower_radius_m - s[kP1] + body.length_m * std::cos(s[kPhi]) - body.upper_radius_m};
  }
  static double guard_rate(Mode /*mode*/, double /*time_s*/, const State& s) { return s[kP2Rate]; }
  static Mode reset(Mode mode, Guard guard, double /*time_s*/, State& /*s*/) {
    if (guard == Guard::touch) return mode == Mode::wall ? Mode::off_wall : Mode::wall;
    return guard == Guard::gap ? Mode::detaches : Mode::lands;
  }
  static bool is_final(Mode mode) { return mode == Mode::detaches || mode == Mode::lands; }
  double max_step_s(Mode /*mode*/, const State& /*s*/) const { return longest_step_s; }

  // Empty unless the reactions and the frequencies are real and positive.
  std::optional<Ringing> ringing() const {
    const double e1 = friction[0].at_release();
    const double e2 = friction[1].at_release();
    const double d1 = mass.centre_m;
    const double d2 = body.length_m - d1;
    const double arm1 = d1 * std::sin(angle_rad);
    const double arm2 = d2 * std::cos(angle_rad);
    const double a1 = arm1 - e1 * (body.lower_radius_m + d1 * std::cos(angle_rad));
    const double a2 = arm2 + e2 * (body.upper_radius_m + d2 * std::sin(angle_rad));
    // W turns the reactions into the contacts' accelerations.
    const double w11 = 1.0 / mass.mass_kg + arm1 * a1 / mass.inertia_kg_m2;
    const double w12 = e2 / mass.mass_kg - arm1 * a2 / mass.inertia_kg_m2;
    const double w21 = -e1 / mass.mass_kg - arm2 * a1 / mass.inertia_kg_m2;
    const double w22 = 1.0 / mass.mass_kg + arm2 * a2 / mass.inertia_kg_m2;
    const double determinant = w11 * w22 - w12 * w21;
    const double floor_n = gravity_m_s2 * w22 / determinant;
    const double wall_n = -gravity_m_s2 * w21 / determinant;
    if (!(floor_n > 0.0 && wall_n > 0.0)) return std::nullopt;
    const double p1 = normal[0].penetration_m(floor_n);
    const double p2 = normal[1].penetration_m(wall_n);
    const double k1 = normal[0].exponent * floor_n / p1;
    const double k2 = normal[1].exponent * wall_n / p2;
    const double mean = (w11 * k1 + w22 * k2) / 2.0;
    const double spread = std::sqrt(mean * mean - k1 * k2 * determinant);
    if (!(mean - spread > 0.0)) return std::nullopt;
    constexpr double kTurn = 2.0 * std::numbers::pi;
    return Ringing{std::sqrt(mean - spread) / kTurn, std::sqrt(mean + spread) / kTurn, p1, p2};
  }

  State touching() const { return {angle_rad}; }
  State preloaded(const Ringing& about) const {
    const double b1 = friction[0].at_release();
    const double b2 = -friction[1].at_release();
    return {angle_rad, about.p1_m, about.p2_m, 0.0, 0.0, 0.0, b1, b2};
  }

 private:
  Forces forces(const State& s, double sine, double cosine) const {
    const double v1 = (body.length_m * cosine + body.lower_radius_m) * s[kRate] - s[kP2Rate];
    const double v2 = -(body.length_m * sine + body.upper_radius_m) * s[kRate] - s[kP1Rate];
    const double n1 = normal[0].force_n(s[kP1], s[kP1Rate]);
    const double n2 = normal[1].force_n(s[kP2], s[kP2Rate]);
    const auto [f1, b1_rate] = friction[0].respond(v1, s[kB1]);
    const auto [f2, b2_rate] = friction[1].respond(v2, s[kB2]);
    // Subtracting from zero gives 0, not -0, where there is no friction.
    return {n1, n2, 0.0 - f1 * n1, 0.0 - f2 * n2, b1_rate, b2_rate};
  }
};

}  // namespace slipfit
