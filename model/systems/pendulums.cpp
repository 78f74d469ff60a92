#include "model/systems/pendulums.h"

namespace slipfit {

template class PendulumMotion<double>;

BallFate fate_of(const PendulumMotion<double>& motion, std::size_t ball) {
  constexpr int kIntervals = 200;
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  for (int i = 0; i <= kIntervals; ++i) {
    const double time_s = motion.end_s() * (1.0 - kJudgedShare * i / kIntervals);
    const double angle_rad = motion.at(time_s)[ball].angle_rad;
    least = std::min(least, angle_rad);
    most = std::max(most, angle_rad);
  }
  const double middle = (least + most) / 2.0;
  using Class = BallFate::Class;
  const Class kind = most - least > 2.0 * std::numbers::pi ? Class::rotating
                     : std::cos(middle) < 0.0              ? Class::up
                                                           : Class::down;
  return {kind, std::lround(middle / std::numbers::pi)};
}

}  // namespace slipfit
