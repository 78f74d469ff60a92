// The ladder's motion from its release, at time 0, to its outcome.
#pragma once

#include <optional>

#include "model/systems/ladder_equations.h"
#include "model/systems/ladder_statics.h"

namespace slipfit {

// Good to 1e-7 m, far below any tracking noise.
inline constexpr IntegratorOptions kLadderFitAccuracy{.tolerance = 1e-7, .max_steps = 5000};

template <typename T>
[[nodiscard]] LadderStance stance_of(const Ladder<T>& ladder) {
  const LadderBody<T>& body = ladder.body;
  return {
      {value_of(body.lower_radius_m), value_of(body.upper_radius_m), value_of(body.rod_radius_m),
       value_of(body.length_m), value_of(body.density_kg_m3),
       value_of(body.rod_mass_kg.value_or(body.plain_rod_mass_kg())), value_of(body.nut_mass_kg)},
      value_of(ladder.angle_rad),
      value_of(ladder.floor_tilt_rad)};
}

template <typename T>
class LadderMotion {
 public:
  using Equations = LadderEquations<T>;

  struct Moment {
    T time_s;
    T xi_m;
    T phi_rad;
  };
  struct Reactions {
    T floor_n;  // N1
    T wall_n;   // N2
  };

  explicit LadderMotion(const Ladder<T>& ladder, const IntegratorOptions& options = {})
      : equations_(ladder) {
    const bool rests =
        value_of(ladder.push_rad_s) <= 0.0 &&
        stands(stance_of(ladder),
               ladder.floor.at_rest() * value_of(ladder.unevenness.factor(T(0.0), T(0.0))),
               ladder.wall.at_rest() * value_of(ladder.unevenness.second_factor(T(0.0))));
    path_ = integrate(equations_, rests ? LadderMode::rests : LadderMode::wall,
                      equations_.on_wall(ladder.angle_rad, rests ? T(0.0) : ladder.push_rad_s),
                      options);
  }

  // `wall` or `slide` if it still moved at the time limit.
  LadderMode outcome() const {
    return path_.ending == Ending::gave_up ? LadderMode::jams : path_.end_mode;
  }
  LadderMode mode_at(double time_s) const { return path_.mode_at(time_s); }
  Moment end() const { return moment(path_.end_s, path_.end_state); }
  std::optional<Moment> detachment() const {
    const auto* event = path_.first_event(Equations::Guard::detachment);
    if (!event) return std::nullopt;
    return moment(event->time_s, event->before);
  }

  // Before the release the body stands. After the end xi goes on at its last speed: that is not
  // physics, but keeps a fit's residuals smooth while its landing is still too early.
  T xi_m(const T& time_s) const {
    const T xi = path_.at(time_s, Equations::kXi);
    if (value_of(time_s) <= value_of(path_.end_s)) return xi;
    return xi + path_.end_state[Equations::kSpeed] * (time_s - path_.end_s);
  }
  T speed_m_s(const T& time_s) const { return rate_of(Equations::kSpeed, time_s); }
  T phi_rad(const T& time_s) const { return path_.at(time_s, Equations::kPhi); }
  T rate_rad_s(const T& time_s) const { return rate_of(Equations::kRate, time_s); }

  // Empty outside the motion, where statics leaves them undetermined.
  std::optional<Reactions> reactions(const T& time_s) const {
    const double t = value_of(time_s);
    if (path_.pieces.empty() || t < 0.0 || t > value_of(path_.end_s)) return std::nullopt;
    const auto response = equations_.respond(path_.mode_at(t), path_.at(time_s));
    return Reactions{mass().mass_kg * response.n1, mass().mass_kg * response.n2};
  }

  const MassProperties<T>& mass() const { return equations_.mass(); }

 private:
  static Moment moment(const T& time_s, const typename Equations::State& state) {
    return {time_s, state[Equations::kXi], state[Equations::kPhi]};
  }
  T rate_of(std::size_t index, const T& time_s) const {
    return value_of(time_s) < 0.0 ? T(0.0) : path_.at(time_s, index);
  }

  Equations equations_;
  Trajectory<Equations> path_;
};

extern template class LadderMotion<double>;

}  // namespace slipfit
