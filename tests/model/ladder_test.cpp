#include "model/systems/ladder.h"

#include "calibration/inference/random.h"
#include "tests/model/derivatives.h"

namespace slipfit {
namespace {

using doctest::Approx;
using testing::Jet;

Ladder<double> paper_ladder(double mu) { return {.floor = {.mu = mu}, .wall = {.mu = mu}}; }

TEST_CASE("the classical ladder leaves the wall at cos(phi) = 2/3 cos(phi0)") {
  const Jet phi0(0.4, 0);
  const LadderMotion<Jet> motion({.body = {Jet(0.0), Jet(0.0), Jet(1e-7)}, .angle_rad = phi0});
  const Jet phi = acos(2.0 / 3.0 * cos(phi0));
  CHECK(motion.detachment()->phi_rad.a == Approx(phi.a).epsilon(1e-9));
  CHECK(motion.detachment()->phi_rad.v[0] == Approx(phi.v[0]).epsilon(1e-7));
}

TEST_CASE("the paper's rig has the paper's figures") {
  const LadderMotion motion(paper_ladder(0.232));
  CHECK(motion.detachment()->time_s == Approx(0.526194).epsilon(1e-6));
  CHECK(*sticking_limit(stance_of(paper_ladder(0))) == Approx(0.2577907).epsilon(1e-7));
  CHECK(LadderMotion(paper_ladder(0.25779)).outcome() == LadderMode::lands);
  CHECK(LadderMotion(paper_ladder(0.25780)).outcome() == LadderMode::rests);
}

TEST_CASE("a static coefficient only decides whether the ladder starts") {
  Ladder<double> ladder = paper_ladder(0.1);
  ladder.floor.mu_static = 0.2;
  CHECK(LadderMotion(ladder).end().time_s == LadderMotion(paper_ladder(0.1)).end().time_s);
  ladder.floor.mu_static = 0.3;
  CHECK(LadderMotion(ladder).outcome() == LadderMode::rests);
}

TEST_CASE("the ladder's energy falls by the work of friction, under every law") {
  for (const auto law : {FrictionLaw::coulomb, FrictionLaw::viscous, FrictionLaw::stribeck}) {
    const Ladder<double> ladder{.body = {0.012, 0.008, 0.002, 0.3, 7800.0, 0.03, 0.0012},
                                .floor = {law, 0.1, 0.15, 0.05},
                                .wall = {law, 0.2, 0.22, 0.1},
                                .floor_tilt_rad = 0.02,
                                .push_rad_s = 0.2};
    const LadderMotion motion(ladder);
    const auto [mass, d1, inertia] = motion.mass();
    const auto energy = [&, m = mass, d = d1, j = inertia](double t) {
      const double s = std::sin(motion.phi_rad(t));
      const double c = std::cos(motion.phi_rad(t));
      const double w = motion.rate_rad_s(t);
      const double speed = std::hypot(motion.speed_m_s(t) - d * c * w, d * s * w);
      const double height = d * c * std::cos(0.02) - (motion.xi_m(t) - d * s) * std::sin(0.02);
      return m * (speed * speed / 2.0 + 9.81 * height) + j * w * w / 2.0;
    };
    const double step_s = motion.end().time_s / 4000;
    double work = 0.0;
    for (int k = 0; k < 4000; ++k) {
      const double t = (k + 0.5) * step_s;
      const double w = motion.rate_rad_s(t);
      const double floor = motion.speed_m_s(t) + 0.012 * w;
      const double wall = (0.3 * std::sin(motion.phi_rad(t)) + 0.008) * w;
      work += step_s * (ladder.floor.coefficient(floor) * floor * motion.reactions(t)->floor_n +
                        ladder.wall.coefficient(wall) * wall * motion.reactions(t)->wall_n);
    }
    CHECK((energy(0.0) - energy(motion.end().time_s)) / work == Approx(1.0).epsilon(1e-6));
  }
}

TEST_CASE("nuts are points against the balls") {
  const auto plain = mass_properties(LadderBody<double>{});
  const auto locked = mass_properties(LadderBody<double>{.nut_mass_kg = 0.0012});
  CHECK((locked.mass_kg - plain.mass_kg) / 0.0024 == Approx(1.0));
  CHECK((locked.inertia_kg_m2 - plain.inertia_kg_m2) / (0.0024 * 0.15 * 0.15) == Approx(1.0));
}

TEST_CASE("on a tilted floor the ladder barely moves just below its sticking limit") {
  Ladder<double> ladder{.floor_tilt_rad = 0.05};
  const double limit = *sticking_limit(stance_of(ladder));
  CHECK(limit > 0.27);
  ladder.floor.mu = ladder.wall.mu = limit - 1e-6;
  const double rate = LadderMotion(ladder).rate_rad_s(0.01);
  CHECK(rate > 0.0);
  CHECK(rate < 2e-6);
}

TEST_CASE("the ladder's derivatives hold through the detachment and the landing") {
  const auto f = []<typename T>(const std::vector<T>& p) {
    const Ladder<T> ladder{.body = {.length_m = p[0], .rod_mass_kg = p[1], .nut_mass_kg = p[2]},
                           .floor = {FrictionLaw::stribeck, p[3], p[4]},
                           .wall = {FrictionLaw::viscous, p[5], T(0.0), p[6]},
                           .angle_rad = p[7],
                           .floor_tilt_rad = p[8],
                           .gravity_m_s2 = p[9],
                           .push_rad_s = p[10]};
    const LadderMotion<T> motion(ladder);
    const T late_s = motion.end().time_s - p[11];
    return std::vector{motion.detachment()->time_s, motion.detachment()->xi_m,
                       motion.end().time_s,         motion.xi_m(T(0.2)),
                       motion.xi_m(late_s),         motion.speed_m_s(late_s)};
  };
  testing::check_derivatives(
      f, {0.32, 0.04, 0.001, 0.15, 0.2, 0.1, 0.05, 0.55, 0.01, 9.81, 0.1, 0.02}, 1e-5);
}

TEST_CASE("fit accuracy is 1e-7 m up to the sticking limit") {
  for (const double mu : {0.0, 0.1, 0.232, 0.257}) {
    const LadderMotion exact(paper_ladder(mu));
    const LadderMotion quick(paper_ladder(mu), kLadderFitAccuracy);
    double worst_m = 0.0;
    for (double t = 0.0; t < exact.end().time_s; t += 1e-3) {
      worst_m = std::max(worst_m, std::abs(exact.xi_m(t) - quick.xi_m(t)));
    }
    CHECK(worst_m < 1e-7);
  }
}

TEST_CASE("any ladder ends with a named outcome, and without a push it rests or lands") {
  Random random(7);
  int stopped = 0;
  for (int i = 0; i < 2000; ++i) {
    const Ladder<double> ladder{.body = {random.uniform(0.005, 0.04), random.uniform(0.005, 0.04),
                                         0.0025, random.uniform(0.25, 0.5)},
                                .floor = {.mu = random.uniform(0, 0.8)},
                                .wall = {.mu = random.uniform(0, 0.8)},
                                .angle_rad = random.uniform(0.15, 1.2),
                                .push_rad_s = i % 2 == 0 ? 0.0 : random.uniform(0, 8)};
    const LadderMotion motion(ladder, kLadderFitAccuracy);
    const LadderMode outcome = motion.outcome();
    INFO("ladder ", i, " ends in ", static_cast<int>(outcome));
    REQUIRE(outcome >= LadderMode::rests);
    REQUIRE(std::isfinite(motion.end().xi_m));
    if (i % 2 == 0) REQUIRE(outcome <= LadderMode::lands);
    stopped += outcome == LadderMode::stops;
  }
  CHECK(stopped > 0);
}

}  // namespace
}  // namespace slipfit
