#include "model/systems/ladder_statics.h"

#include <algorithm>
#include <cmath>

namespace slipfit {

// Three equations of balance leave one of the four reactions free. In units of the weight, with
// n = N2: T1 = -(n + gx), T2 = t0 - t1 n from the moments, and N1 = gy - T2. Each side of each
// cone then bounds n.
bool stands(const LadderStance& stance, double mu_floor, double mu_wall) {
  const LadderBody<double>& body = stance.body;
  const double s = std::sin(stance.angle_rad);
  const double c = std::cos(stance.angle_rad);
  const double gx = std::sin(stance.floor_tilt_rad);
  const double gy = std::cos(stance.floor_tilt_rad);
  const double d1 = mass_properties(body).centre_m;
  const double reach_m = body.upper_radius_m + body.length_m * s;
  const double t0 = (d1 * s * gy - (body.lower_radius_m + d1 * c) * gx) / reach_m;
  const double t1 = (body.lower_radius_m + body.length_m * c) / reach_m;

  double least = 0.0;
  double most = HUGE_VAL;
  const auto require_non_negative = [&](double constant, double slope) {
    if (slope > 0.0) least = std::max(least, -constant / slope);
    if (slope < 0.0) most = std::min(most, -constant / slope);
    if (slope == 0.0 && constant < 0.0) most = -HUGE_VAL;
  };
  for (const double side : {1.0, -1.0}) {
    require_non_negative(side * t0, mu_wall - side * t1);
    require_non_negative(mu_floor * (gy - t0) + side * gx, mu_floor * t1 + side);
  }
  return least <= most;
}

std::optional<double> sticking_limit(const LadderStance& stance) {
  constexpr double kRoughest = 1024.0;
  constexpr int kHalvings = 55;  // Down to the rounding of a double.
  if (!stands(stance, kRoughest, kRoughest)) return std::nullopt;
  double slips = 0.0;
  double holds = kRoughest;
  for (int i = 0; i < kHalvings; ++i) {
    const double mu = (slips + holds) / 2.0;
    (stands(stance, mu, mu) ? holds : slips) = mu;
  }
  return holds;
}

}  // namespace slipfit
