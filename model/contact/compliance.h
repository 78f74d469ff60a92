// The laws of a contact that gives way: its normal force, and friction that has no jump at rest.
#pragma once

#include <algorithm>
#include <cmath>

namespace slipfit {

// ADAMS's STEP, from 0 at x = 0 to 1 at x = 1, and its slope.
inline double cubic_step(double x) { return x < 1.0 ? x * x * (3.0 - 2.0 * x) : 1.0; }
inline double cubic_step_slope(double x) { return x < 1.0 ? 6.0 * x * (1.0 - x) : 0.0; }

// N = k p^n (1 + chi p') + c h(p / p_max) p'. ADAMS's IMPACT has chi = 0, and Hunt-Crossley c = 0.
struct NormalLaw {
  double stiffness = 0.0;  // k, in N/m^n.
  double exponent = 1.5;
  double damping_n_s_m = 0.0;
  double full_damping_m = 1.0;
  double chi_s_m = 0.0;

  double force_n(double p_m, double rate_m_s) const {
    if (p_m <= 0.0) return 0.0;
    return std::max(0.0, stiffness * std::pow(p_m, exponent) * (1.0 + chi_s_m * rate_m_s) +
                             damping_n_s_m * cubic_step(p_m / full_damping_m) * rate_m_s);
  }

  double force_rate_n_s(double p_m, double rate_m_s, double acceleration_m_s2) const {
    if (force_n(p_m, rate_m_s) <= 0.0) return 0.0;
    const double spring_n = stiffness * std::pow(p_m, exponent);
    const double x = p_m / full_damping_m;
    const double by_depth = exponent * spring_n / p_m * (1.0 + chi_s_m * rate_m_s) +
                            damping_n_s_m * cubic_step_slope(x) / full_damping_m * rate_m_s;
    const double by_rate = spring_n * chi_s_m + damping_n_s_m * cubic_step(x);
    return by_depth * rate_m_s + by_rate * acceleration_m_s2;
  }

  double penetration_m(double load_n) const { return std::pow(load_n / stiffness, 1.0 / exponent); }
};

struct SmoothFriction {
  enum class Law { step, bengisu_akay, dahl, lugre };
  struct Response {
    double coefficient = 0.0;  // Has the sign of the slip that it opposes.
    double bristle_rate_1_s = 0.0;
  };

  Law law = Law::step;
  double mu = 0.0;
  double mu_static = 0.0;
  double static_speed_m_s = 0.1;   // v_s
  double kinetic_speed_m_s = 1.0;  // v_d
  double sigma0_1_m = 1e5;         // The bristles' stiffness, per unit of N.
  double sigma1_s_m = 0.0;         // Their damping.
  double viscous_s_m = 0.0;

  bool has_bristles() const { return law == Law::dahl || law == Law::lugre; }
  // Only bristles bear a load at rest.
  double at_release() const { return has_bristles() ? mu : 0.0; }

  Response respond(double slip_m_s, double bristle) const {
    const double speed = std::abs(slip_m_s);
    if (!has_bristles()) return {std::copysign(of_speed(speed), slip_m_s)};
    if (mu == 0.0) return {};
    if (law == Law::dahl) return {bristle, sigma0_1_m * (slip_m_s - speed * bristle / mu)};
    const double u = speed / static_speed_m_s;
    const double steady = mu + (mu_static - mu) * std::exp(-u * u);
    const double bending_m_s = slip_m_s - speed * bristle / steady;
    return {bristle + sigma1_s_m * bending_m_s + viscous_s_m * slip_m_s, sigma0_1_m * bending_m_s};
  }

 private:
  double of_speed(double speed) const {
    const double u = speed / static_speed_m_s;
    const double past_m_s = speed - static_speed_m_s;
    if (law == Law::step) {
      if (u < 1.0) return mu_static * u * (3.0 - u * u) / 2.0;
      const double share = cubic_step(past_m_s / (kinetic_speed_m_s - static_speed_m_s));
      return mu_static + (mu - mu_static) * share;
    }
    if (u < 1.0) return mu_static * u * (2.0 - u);
    return mu + (mu_static - mu) * std::exp(-past_m_s / kinetic_speed_m_s);
  }
};

}  // namespace slipfit
