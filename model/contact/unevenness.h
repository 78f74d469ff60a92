// How friction varies about its nominal coefficient, in a real groove or on a real slope.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "model/ode/scalar.h"

namespace slipfit {

// Of four neighbouring knots of a uniform cubic B-spline, at the fraction t between the middle two.
[[nodiscard]] inline std::array<double, 4> spline_weights(double t) {
  const double rest = 1.0 - t;
  return {rest * rest * rest / 6.0, 2.0 / 3.0 - t * t * (1.0 - t / 2.0),
          2.0 / 3.0 - rest * rest * (1.0 - rest / 2.0), t * t * t / 6.0};
}

// All are shares of the nominal coefficient.
template <typename T>
struct Unevenness {
  static constexpr double kFadeMS = 0.025;  // The slip speed over which the excess at rest fades.

  // The variation along the way is a cubic B-spline, which is level beyond its ends. With no knots
  // the friction is even.
  std::vector<T> knots;
  double start_m = 0.0;  // Where knot 1 stands.
  double spacing_m = 1.0;
  T at_rest{};         // The excess just after the start.
  T second_contact{};  // The excess of a second contact, such as a ladder's wall.

  [[nodiscard]] bool is_even() const { return knots.empty(); }

  [[nodiscard]] T along(const T& position_m) const {
    const auto last = static_cast<double>(knots.size() - 3);
    const double place = (value_of(position_m) - start_m) / spacing_m;
    const double within = place > 0.0 ? std::min(place, last) : 0.0;
    const double first = std::min(std::floor(within), last - 1.0);
    const double t = within - first;
    const std::array<double, 4> w = spline_weights(t);
    const T* knot = &knots[static_cast<std::size_t>(first)];
    const T value = w[0] * knot[0] + w[1] * knot[1] + w[2] * knot[2] + w[3] * knot[3];
    if (std::is_same_v<T, double> || within != place) return value;
    // The position's derivatives come in through the slope, which is cheaper than through `w`.
    const auto rise = [&](int k) { return value_of(knot[k + 1]) - value_of(knot[k]); };
    const double slope = (rise(0) * (1.0 - t) * (1.0 - t) + rise(1) * (1.0 + 2.0 * t * (1.0 - t)) +
                          rise(2) * t * t) /
                         (2.0 * spacing_m);
    return value + slope * (position_m - value_of(position_m));
  }

  // What multiplies the nominal coefficient, on the way and at the second contact.
  [[nodiscard]] T factor(const T& position_m, const T& slip_m_s) const {
    return is_even() ? T(1.0) : 1.0 + along(position_m) + fading(slip_m_s);
  }
  [[nodiscard]] T second_factor(const T& slip_m_s) const {
    return is_even() ? T(1.0) : 1.0 + second_contact + fading(slip_m_s);
  }

  // A fit's derivatives see the knots even where the values are level, so no step may skip many.
  [[nodiscard]] double max_step_s(double speed_m_s) const {
    return is_even() ? HUGE_VAL : 2.0 * spacing_m / std::max(std::abs(speed_m_s), 1e-9);
  }

  [[nodiscard]] Unevenness<double> values() const {
    Unevenness<double> plain{{}, start_m, spacing_m, value_of(at_rest), value_of(second_contact)};
    for (const T& knot : knots) plain.knots.push_back(value_of(knot));
    return plain;
  }

 private:
  [[nodiscard]] T fading(const T& slip_m_s) const {
    using std::exp;
    if (value_of(slip_m_s) > 16.0 * kFadeMS) return T(0.0);
    return value_of(slip_m_s) > 0.0 ? at_rest * exp(-slip_m_s / kFadeMS) : at_rest;
  }
};

}  // namespace slipfit
