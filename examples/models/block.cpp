// A whole model in one file: a block that is pushed along a level table and slides to rest.
// docs/adding-a-model.md walks through it, and the tests simulate and fit it.
#include "calibration/rigs/fit/track_model.h"

namespace slipfit::block_model {
namespace {

template <typename T>
struct Block {
  using State = std::array<T, 2>;  // x and v.
  enum class Mode { slides, rests };
  enum class Guard { stop };
  T braking;  // mu g

  State flow(Mode, const T& /*time_s*/, const State& s) const { return {s[1], -braking}; }
  std::array<T, 1> guards(Mode, const T& /*time_s*/, const State& s) const { return {s[1]}; }
  Mode reset(Mode, Guard, const T& /*time_s*/, State& s) const {
    s[1] = T(0.0);
    return Mode::rests;
  }
  bool is_final(Mode mode) const { return mode == Mode::rests; }
  double max_step_s(Mode, const State&) const { return 1.0; }
};

template <typename T>
Trajectory<Block<T>> slide(const Values<T>& s, const IntegratorOptions& options) {
  return integrate(Block<T>{s["mu"] * s["g"]}, Block<T>::Mode::slides, {s["x0"], s["v0"]}, options);
}

Simulated simulate(const Settings& s) {
  const auto path = slide(s, {.until_s = 1e5});
  return {.outputs = {{"t_end", path.end_s}, {"x_end", path.end_state[0]}},
          .end_s = path.end_s,
          .sample =
              [path](double t) {
                return Sample{"slides", {path.at(t, 0), path.at(t, 1)}};
              },
          .events = {{"rest", path.end_s}}};
}

template <typename T>
bool predict(const Values<T>& s, std::span<const T> times_s, std::vector<T>& values) {
  const auto path = slide(s, fit_accuracy(times_s));
  for (const T& time_s : times_s) values.push_back(path.at(time_s, 0));
  return path.ending != Ending::gave_up;
}

std::vector<Settings> guess(const Settings& given, const MeasuredTrack& track) {
  Settings s = given;
  s.suggest("x0", start_of(track, 0).value);
  s.suggest("v0", start_of(track, 0).rate);
  return {s};
}

}  // namespace

ModelDefinition definition() {
  using enum Symbol::Role;
  static const TrackModel track{{{"x", "m"}}, {"mu"}, predict<double>, predict<Dual>, guess};
  return {.name = "block",
          .title = "A sliding block",
          .symbols = {{"mu", "", "friction", 0.3, 0.01, 10, parameter},
                      {"g", "m/s^2", "gravity", 9.81, 1, 100, constant, 0.01},
                      {"x0", "m", "position at the start", 0, -100, 100, initial},
                      {"v0", "m/s", "speed at the start", 1, 0, 100, initial}},
          .columns = {{"x", "m", "position"}, {"v", "m/s", "speed"}},
          .outputs = {{"t_end", "s", "time of the stop"}, {"x_end", "m", "position then"}},
          .charts = {{"motion", "The block's position and speed.", {{.y = {"x"}}, {.y = {"v"}}}}},
          .simulate = simulate,
          .track = &track};
}

}  // namespace slipfit::block_model
