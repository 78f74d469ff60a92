// The motion of one or two pendulum balls, and where it ends up.
#pragma once

#include <optional>
#include <vector>

#include "model/ode/scalar.h"
#include "model/systems/pendulum_equations.h"

namespace slipfit {

struct PendulumEvent {
  enum class Kind { impact, stick, release };  // A stick is an impact that ends in contact.
  Kind kind = Kind::impact;
  double time_s = 0.0;
  bool on_near_side = true;
  double closing_rate_rad_s = 0.0;
};

template <typename T>
class PendulumMotion {
 public:
  // The second ball may start any number of whole turns away from the first.
  PendulumMotion(const Pendulums<T>& pendulums, const Swing<T>& first,
                 const std::optional<Swing<T>>& second, const IntegratorOptions& options) {
    if (!second) {
      one_ = integrate(OneBallEquations<T>(pendulums), {}, {first.angle_rad, first.rate_rad_s},
                       options);
      return;
    }
    turns_apart_rad_ =
        kTurnRad * std::floor(value_of(first.angle_rad - second->angle_rad) / kTurnRad);
    pair_.emplace(pendulums);
    const auto [mode, state] =
        pair_->start(first, {second->angle_rad + turns_apart_rad_, second->rate_rad_s});
    two_ = integrate(*pair_, mode, state, options);
  }

  std::size_t balls() const { return pair_ ? 2 : 1; }

  // With one ball, the second is all zeros.
  std::array<Swing<T>, 2> at(const T& time_s) const {
    if (!pair_) {
      const auto state = one_.at(time_s);
      return {{{state[0], state[1]}, {}}};
    }
    auto swings = pair_->swings(two_.mode_at(value_of(time_s)), two_.at(time_s));
    swings[1].angle_rad -= turns_apart_rad_;
    return swings;
  }

  bool in_contact(double time_s) const { return pair_ && two_.mode_at(time_s).in_contact; }
  bool gave_up() const { return (pair_ ? two_.ending : one_.ending) == Ending::gave_up; }
  double end_s() const { return value_of(pair_ ? two_.end_s : one_.end_s); }

  std::vector<PendulumEvent> events() const {
    using Kind = PendulumEvent::Kind;
    std::vector<PendulumEvent> events;
    for (const auto& event : two_.events) {
      const Kind kind = event.from.in_contact ? Kind::release
                        : event.to.in_contact ? Kind::stick
                                              : Kind::impact;
      events.push_back({kind, value_of(event.time_s), event.to.side > 0.0,
                        std::abs(value_of(event.before[TwoBallEquations<T>::kGapRate]))});
    }
    return events;
  }

 private:
  Trajectory<OneBallEquations<T>> one_;
  std::optional<TwoBallEquations<T>> pair_;
  Trajectory<TwoBallEquations<T>> two_;
  double turns_apart_rad_ = 0.0;
};

extern template class PendulumMotion<double>;

// A ball is judged on this last share of its motion.
inline constexpr double kJudgedShare = 0.25;

struct BallFate {
  enum class Class { down, up, rotating };
  Class kind = Class::down;
  long half_turns = 0;  // The middle of its range, over pi.
};

// From the angle at 201 even instants: rotating if its range is over a turn, and otherwise up or
// down by the middle of that range.
[[nodiscard]] BallFate fate_of(const PendulumMotion<double>& motion, std::size_t ball);

}  // namespace slipfit
