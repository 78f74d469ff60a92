#include "model/ode/integrator.h"

#include <numbers>

#include "model/ode/sine.h"
#include "tests/model/derivatives.h"

namespace slipfit {
namespace {

using doctest::Approx;
using testing::Jet;

// x'' = -k x - f sign(x'). The mode is that sign.
struct CoulombOscillator {
  using State = std::array<Jet, 2>;
  using Mode = int;
  enum class Guard { reversal };
  Jet k;
  Jet f;

  State flow(int sign, const Jet&, const State& s) const {
    return {s[1], -k * s[0] - 1.0 * sign * f};
  }
  std::array<Jet, 1> guards(int sign, const Jet&, const State& s) const {
    return {1.0 * sign * s[1]};
  }
  int reset(int sign, Guard, const Jet&, State& s) const {
    s[1] = Jet(0.0);
    return abs(k * s[0]) > f ? -sign : 0;
  }
  bool is_final(int sign) const { return sign == 0; }
  double max_step_s(int, const State&) const { return 0.1; }
};

// x' = x^2 blows up at t = 1.
struct BlowUp {
  using State = std::array<double, 1>;
  using Mode = int;
  enum class Guard {};
  State flow(int, double, const State& s) const { return {s[0] * s[0]}; }
  std::array<double, 0> guards(int, double, const State&) const { return {}; }
  int reset(int, Guard, double, State&) const { return 0; }
  bool is_final(int) const { return false; }
  double max_step_s(int, const State&) const { return 1.0; }
};

TEST_CASE("derivatives through five reversals meet the closed form") {
  for (const bool by_stiffness : {true, false}) {
    const Jet k = by_stiffness ? Jet(40.0, 0) : Jet(40.0);
    const Jet f = by_stiffness ? Jet(1.5) : Jet(1.5, 0);
    const auto path =
        integrate(CoulombOscillator{k, f}, -1, {Jet(1.0), Jet(0.0)}, {.until_s = 2.8});
    REQUIRE(path.events.size() == 5);
    // Each half swing is about +-f/k, and takes 2 f/k off the amplitude.
    const Jet x = -f / k + (1.0 - 11.0 * f / k) * cos(sqrt(k) * 2.7);
    CHECK(path.at(Jet(2.7), 0).a == Approx(x.a).epsilon(1e-10));
    CHECK(path.at(Jet(2.7), 0).v[0] == Approx(x.v[0]).epsilon(1e-8));
    const Jet fifth_s = 5.0 * std::numbers::pi / sqrt(k);
    CHECK(path.events[4].time_s.v[0] == Approx(fifth_s.v[0]).epsilon(1e-8));
  }
}

TEST_CASE("a singular flow ends with a status") {
  const auto path = integrate(BlowUp{}, 0, {1.0}, {.tolerance = 1e-6, .max_steps = 20'000});
  CHECK(path.ending == Ending::gave_up);
  CHECK(path.end_s == Approx(1.0).epsilon(1e-4));
  CHECK(path.at(0.5, 0) == Approx(2.0).epsilon(1e-5));
}

TEST_CASE("a root near zero is found to its own precision") {
  const auto f = [](double x) { return x * (1e-9 - x); };
  const double root = find_root(f, {5e-10, f(5e-10)}, {1.0, f(1.0)});
  CHECK(root * 1e9 == Approx(1.0).epsilon(1e-12));
  CHECK(f(root) <= 0.0);
}

TEST_CASE("the inlined sine and cosine meet the library's") {
  double worst = 0.0;
  for (double size = 1e-6; size < 1e7; size *= 1.001) {
    for (const double x : {size, -size}) {
      worst = std::max({worst, std::abs(sine(x) - std::sin(x)), std::abs(cosine(x) - std::cos(x))});
    }
  }
  CHECK(worst < 1e-15);
}

}  // namespace
}  // namespace slipfit
