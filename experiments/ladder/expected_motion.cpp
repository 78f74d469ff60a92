#include "experiments/ladder/expected_motion.h"

#include <cmath>

namespace slipfit {

ExpectedMotion expected_ladder_motion(const Rig& rig) {
  constexpr double kPaperRateHz = 240.0;
  constexpr double kBeforeDetachment = 0.65;  // Of the travel.
  const double length = rig.body.length_m.value;
  const double start = rig.launch.angle_rad.value;
  const double gravity = rig.launch.gravity_m_s2.value;
  const auto angle_at = [=](double displacement_m) {
    return std::asin(std::sin(start) + displacement_m / length);
  };
  // From energy: phi'^2 = 2 g (cos(phi0) - cos(phi)) / (k L), while the upper ball is on the wall.
  const auto frictionless_time_s = [=](double from_m, double to_m) {
    constexpr double kInertia = 0.85;  // k is 2/3 for a plain rod and 1 for two balls alone.
    constexpr int kSteps = 32;
    const double step = (angle_at(to_m) - angle_at(from_m)) / kSteps;
    double time_s = 0.0;
    for (int i = 0; i < kSteps; ++i) {
      const double drop = std::cos(start) - std::cos(angle_at(from_m) + (i + 0.5) * step);
      time_s += step / std::sqrt(2 * gravity * drop / (kInertia * length));
    }
    return time_s;
  };
  const auto upper_drop_m = [=](double displacement_m) {
    return length * (std::cos(start) - std::cos(angle_at(displacement_m)));
  };
  // Until the body lies flat, had the upper ball stayed on the wall. It lands a little farther out.
  const double travel_m = length * (1 - std::sin(start));
  return {.travel_m = travel_m,
          .travel_keys = "body.length_mm and launch.angle_deg",
          .modelled_m = kBeforeDetachment * travel_m,
          .usual_rate_hz = kPaperRateHz,
          .frictionless_time_s = frictionless_time_s,
          .second_body_m = upper_drop_m};
}

}  // namespace slipfit
