#include "calibration/inference/random.h"
#include "model/systems/pendulums.h"
#include "model/systems/sleigh.h"
#include "tests/model/derivatives.h"

namespace slipfit {
namespace {

using doctest::Approx;
using Equations = SleighEquations<double>;

TEST_CASE("the sleigh's closed form solves its five equations") {
  const Sleigh<double> p;
  const double length = p.b + p.c;
  const double reach2 = p.a * p.a + length * length;
  const double i = p.J / p.m + p.c * p.c;
  Random random(1);
  double worst = 0.0;
  for (int state = 0; state < 200; ++state) {
    const double v = random.uniform(-1.5, 1.5);
    const double w = random.uniform(-10, 10);
    const auto [dv, dw, n] =
        Equations(p).respond(v > 0 ? SleighMode::forward : SleighMode::backward, {0, 0, 0, v, w});
    const double a = p.k * n[0] / std::hypot(v + p.a * w, length * w);
    const double b = p.k * n[1] / std::hypot(v - p.a * w, length * w);
    const double forward = dv + p.c * w * w;
    for (const double residual :
         {forward + a * (v + p.a * w) + b * (v - p.a * w) + std::copysign(p.kc, v) * n[2],
          i * dw - p.c * v * w + a * (reach2 * w + p.a * v) + b * (reach2 * w - p.a * v),
          n[0] + n[1] + n[2] - p.g, p.b * (n[0] + n[1]) - p.c * n[2] - p.h * forward,
          p.a * (n[0] - n[1]) - p.h * (v * w - p.c * dw)}) {
      worst = std::max(worst, std::abs(residual));
    }
  }
  CHECK(worst < 1e-13);
}

TEST_CASE("the sleigh's straight run and pure spin meet their closed forms") {
  const Sleigh<double> p;
  const double length = p.b + p.c;
  for (const double s : {1.0, -1.0}) {
    const double stop_s = (length + s * p.h * (p.k - p.kc)) / (p.g * (p.c * p.k + p.b * p.kc));
    CHECK(throw_sleigh(Equations(p), {0, 0, 0, s, 0}).end_s == Approx(stop_s).epsilon(1e-8));
  }
  const double n = std::sqrt(p.h / p.g);
  const double d = p.k * std::hypot(p.a, length) * p.c * p.g / ((p.J / p.m + p.c * p.c) * length);
  CHECK(throw_sleigh(Equations(p), {0, 0, 0, 0, 3}).end_s ==
        Approx(std::atan(n * 3) / (n * d)).epsilon(1e-10));
}

TEST_CASE("every throw stops soon, loses energy all the way, and has a mirror image") {
  const Equations sleigh({});
  Random random(2);
  for (int i = 0; i < 40; ++i) {
    const double v = random.uniform(-1.5, 1.5);
    const double w = random.uniform(-10, 10);
    const auto path = throw_sleigh(sleigh, {0, 0, 0, v, w});
    const auto mirror = throw_sleigh(sleigh, {0, 0, 0, v, -w});
    REQUIRE(path.ending == Ending::final_mode);
    CHECK(path.end_s < 0.75);
    CHECK(mirror.end_state[0] == Approx(path.end_state[0]).epsilon(1e-9));
    CHECK(mirror.end_state[1] == Approx(-path.end_state[1]).epsilon(1e-9));
    double last = HUGE_VAL;
    for (double t = 0.0; t < path.end_s; t += 0.01) {
      const double energy = std::pow(path.at(t, 3), 2) + 0.0089 * std::pow(path.at(t, 4), 2);
      REQUIRE(energy < last);
      last = energy;
    }
  }
}

TEST_CASE("any sleigh comes to rest or tips, through no more than forward, backward and spin") {
  Random random(4);
  int tipped = 0;
  for (int i = 0; i < 1000; ++i) {
    const Equations sleigh({.J = random.uniform(3e-4, 8e-3),
                            .a = random.uniform(0.02, 0.1),
                            .b = random.uniform(0.02, 0.1),
                            .c = random.uniform(0.02, 0.1),
                            .h = std::max(0.0, random.uniform(-0.02, 0.1)),
                            .k = random.uniform(0.05, 0.8),
                            .kc = std::max(0.0, random.uniform(-0.1, 0.6))});
    const double v = i % 4 == 0 ? 0.0 : random.uniform(-2, 3);
    const double w = random.uniform(-15, 15);
    const auto path = throw_sleigh(sleigh, {0, 0, 0, v, w});
    INFO("sleigh ", i);
    REQUIRE(path.ending == Ending::final_mode);
    for (const auto& event : path.events) REQUIRE(event.to > event.from);
    // In the mirror, the other leg lifts.
    CHECK((path.end_mode == SleighMode::lift_off_a) ==
          (throw_sleigh(sleigh, {0, 0, 0, v, -w}).end_mode == SleighMode::lift_off_b));
    tipped += path.end_mode != SleighMode::rest;
  }
  CHECK(tipped > 100);
}

TEST_CASE("the sleigh's derivatives hold through the beak, the spin and a joint stop") {
  const auto f = []<typename T>(const std::vector<T>& p) {
    const SleighEquations<T> sleigh({.J = p[0], .h = p[1], .k = p[2], .kc = p[3]});
    const auto path = throw_sleigh(sleigh, {T(0.0), T(0.0), T(0.0), p[4], p[5]});
    return std::vector{path.events[0].time_s, path.end_s, path.at(T(1.0), 0), path.at(T(1.0), 2)};
  };
  testing::check_derivatives(f, {0.004, 0.02, 0.3, 0.3, 0.6, 9.0}, 1e-4);
  testing::check_derivatives(f, {0.002, 0.02, 0.3, 0.2, 1.5, -5.0}, 1e-4);
}

double energy_of(const PendulumMotion<double>& motion, double time_s) {
  double energy = 0.0;
  for (const Swing<double>& ball : motion.at(time_s)) {
    energy += ball.rate_rad_s * ball.rate_rad_s / 2.0 - 9.81 * std::cos(ball.angle_rad);
  }
  return energy;
}

TEST_CASE("undamped balls lose (1 - kd^2) u^2 / 4 in each impact, on either side") {
  const PendulumMotion<double> motion({.pivot = Pivot::fixed, .beta = 0.0}, {2.0, 5.0},
                                      {{-2.0, -4.0}}, {.until_s = 20.0});
  double lost = 0.0;
  for (const PendulumEvent& event : motion.events()) {
    lost += 0.36 * event.closing_rate_rad_s * event.closing_rate_rad_s / 4.0;
  }
  CHECK(!motion.events()[0].on_near_side);
  CHECK(motion.events().back().on_near_side);
  CHECK(energy_of(motion, 0.0) - energy_of(motion, 20.0) == Approx(lost).epsilon(1e-9));
}

TEST_CASE("a free pendulum has the period of the elliptic integral") {
  const double period_s = 4.0 * std::comp_ellint_1(std::sin(1.0)) / std::sqrt(9.81);
  const PendulumMotion<double> motion({.pivot = Pivot::fixed, .beta = 0.0}, {2.0, 0.0}, {}, {});
  CHECK(motion.at(10.25 * period_s)[0].angle_rad == Approx(0.0).epsilon(1e-8));
}

TEST_CASE("a small chatter ends when the geometric series says") {
  const Pendulums<double> p{.pivot = Pivot::fixed, .beta = 0.0};
  const double half = p.delta() / 2.0;
  const PendulumMotion<double> motion(p, {half, 5e-5}, {{-half, -5e-5}}, {.until_s = 1.0});
  REQUIRE(motion.events().back().kind == PendulumEvent::Kind::stick);
  const double left_s = 2.0 * 1e-4 / (2.0 * 9.81 * std::sin(half) * (1.0 - p.kd));
  CHECK(motion.events().back().time_s / left_s == Approx(1.0).epsilon(1e-4));
  CHECK(PendulumMotion<double>(p, {half, 1.0}, {{-half, 1.0}}, {}).in_contact(0.0));
}

// Looks at its guards a hundred times as often.
struct Watchful : TwoBallEquations<double> {
  using TwoBallEquations::TwoBallEquations;
  double max_step_s(Mode mode, const State& state) const {
    return TwoBallEquations::max_step_s(mode, state) / 100.0;
  }
};

TEST_CASE("on random pivots no impact is missed, and the balls never overlap") {
  Random random(3);
  std::size_t events = 0;
  for (int i = 0; i < 300; ++i) {
    const Pendulums<double> p{.pivot = static_cast<Pivot>(i % 3),
                              .r = random.uniform(0.02, 0.3),
                              .e = random.uniform(0, 0.2),
                              .omega = std::exp(random.uniform(0, 4)),
                              .theta = random.uniform(0, 6),
                              .beta = random.uniform(0, 1),
                              .kd = std::clamp(random.uniform(-0.1, 1.1), 0.0, 1.0)};
    const TwoBallEquations<double> pair(p);
    const Swing<double> second{random.uniform(-3, 3), random.uniform(-8, 8)};
    const auto [mode, state] =
        pair.start({second.angle_rad + p.delta() + std::max(0.0, random.uniform(-0.3, 2)),
                    second.rate_rad_s + random.uniform(-3, 3)},
                   second);
    // Short, since impacts under a fast drive amplify the rounding.
    const IntegratorOptions options{.until_s = 1.5};
    const auto path = integrate(pair, mode, state, options);
    const auto watched = integrate(Watchful(p), mode, state, options);
    INFO("case ", i);
    REQUIRE(path.ending == Ending::time_limit);
    CHECK(path.end_state[0] == Approx(watched.end_state[0]).epsilon(1e-6));
    CHECK(path.end_state[2] == Approx(watched.end_state[2]).epsilon(1e-6));
    double least_gap = 0.0;
    for (double t = 0.0; t < options.until_s; t += 1e-3)
      least_gap = std::min(least_gap, path.at(t, 2));
    CHECK(least_gap > -1e-10);
    events += path.events.size();
  }
  CHECK(events > 500);
}

TEST_CASE("the balls may be named in either order") {
  const Pendulums<double> p{.omega = 12.0};
  const PendulumMotion<double> one(p, {0.8, 0.0}, {{-0.3, 1.0}}, {.until_s = 2.0});
  const PendulumMotion<double> other(p, {-0.3, 1.0}, {{0.8, 0.0}}, {.until_s = 2.0});
  CHECK(one.events().size() > 1);
  CHECK(one.at(2.0)[0].angle_rad == Approx(other.at(2.0)[1].angle_rad).epsilon(1e-8));
}

TEST_CASE("the pendulums' derivatives hold through impacts, chatter, sticking and release") {
  const auto f = []<typename T>(const std::vector<T>& p) {
    const Pendulums<T> pendulums{
        Pivot::vertical, p[0], p[1], T(9.81), p[2], p[3], p[4], p[5], p[6]};
    const PendulumMotion<T> motion(pendulums, {p[7], p[8]}, {{T(0.0), T(0.0)}}, {.until_s = 3.0});
    REQUIRE(motion.in_contact(2.13));
    return std::vector{motion.at(T(1.0))[0].angle_rad, motion.at(T(2.13))[1].angle_rad,
                       motion.at(T(2.9))[0].angle_rad};
  };
  testing::check_derivatives(f, {1.0, 0.1, 0.1, 12.0, 0.0, 0.5, 0.3, 0.4, 0.0}, 1e-4);
}

}  // namespace
}  // namespace slipfit
