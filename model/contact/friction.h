// Friction coefficients as functions of the slip speed.
#pragma once

#include <algorithm>
#include <cmath>

#include "model/ode/scalar.h"

namespace slipfit {

enum class FrictionLaw {
  coulomb,   // mu
  viscous,   // mu + sigma v
  stribeck,  // mu + (mu_static - mu) exp(-(v / v_s)^2)
};

template <typename T>
struct Friction {
  FrictionLaw law = FrictionLaw::coulomb;
  T mu{};
  T mu_static{};  // Outside Stribeck's law it only decides, if above mu, whether slip starts.
  T sigma_s_m{};
  T stribeck_speed_m_s{0.1};

  T coefficient(const T& slip_m_s) const {
    using std::exp;
    if (law == FrictionLaw::coulomb) return mu;
    if (law == FrictionLaw::viscous) return mu + sigma_s_m * slip_m_s;
    const T ratio = slip_m_s / stribeck_speed_m_s;
    return mu + (mu_static - mu) * exp(-ratio * ratio);
  }

  double at_rest() const {
    if (law == FrictionLaw::stribeck) return value_of(mu_static);
    return std::max(value_of(mu), value_of(mu_static));
  }
};

}  // namespace slipfit
