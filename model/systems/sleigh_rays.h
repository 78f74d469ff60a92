// How a flat sleigh (h = 0) that slides forward comes to rest. Near the stop, z = v / (a w) keeps
// its value on the rays where f(z) = M, with M = i / a^2, lambda = L / a, kappa = kc b / (k c),
// p, r = hypot(z +- 1, lambda), A = p + r, B = r - p and
//
//   f(z) = (B z^2 + (1 + lambda^2) A z) / (A z + B + 2 kappa p r).
#pragma once

#include <optional>

#include "model/systems/sleigh.h"

namespace slipfit {

struct SleighRays {
  struct Peak {
    double z = 0.0;
    double f = 0.0;
  };
  double inertia_ratio = 0.0;  // M
  double f_at_infinity = 0.0;
  std::optional<Peak> peak;            // Empty if f has no maximum.
  std::optional<double> repelling_z;   // z1: starts below it end spinning.
  std::optional<double> attracting_z;  // z2
};

[[nodiscard]] SleighRays sleigh_rays(const Sleigh<double>& sleigh);

}  // namespace slipfit
