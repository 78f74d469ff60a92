#include <doctest/doctest.h>

#include <functional>

#include "tests/experiments/ladder/synthetic.h"

namespace slipfit::testing {
namespace {

using Shape = std::function<double(double x_m)>;

// None of these is like the Gaussian process that the fit assumes.
Shape random_shape(Random& random, double size) {
  const double at_m = random.uniform(0.01, 0.09);
  const double width_m = random.uniform(0.004, 0.015);
  const double height = (random.uniform() < 0.5 ? -2.0 : 2.0) * size;
  const double kind = random.uniform(0.0, 3.0);
  if (kind < 1.0) return [=](double x) { return x > at_m ? height : 0.0; };  // A step.
  if (kind < 2.0)
    return [=](double x) { return std::abs(x - at_m) < width_m ? 1.5 * height : 0.0; };
  return [=](double x) { return height * (x - 0.05) / 0.06; };  // A slope.
}

Ladder<double> uneven_ladder(double mu, const Shape& shape, double wall_excess = 0.0) {
  Ladder<double> ladder = ladder_with(mu);
  ladder.unevenness = {.spacing_m = 0.001, .second_contact = wall_excess};
  for (int k = -1; k < 200; ++k) ladder.unevenness.knots.push_back(shape(0.001 * k));
  return ladder;
}

const Estimate& named(const Analysis& analysis, std::string_view symbol) {
  return analysis.parameters.at(std::ranges::find(analysis.parameters, symbol, &Estimate::symbol) -
                                analysis.parameters.begin());
}

// The launches share a groove, and their friction scatters by up to 4 % about that of the series.
void check_coverage(int launches, int runs) {
  Random random(100 + launches);
  int covered = 0;
  int consistent = 0;
  int confidently_wrong = 0;
  for (int run = 0; run < runs; ++run) {
    const double size = random.uniform(0.01, 0.06);
    const double mu = random.uniform(0.08, 0.19);
    const Shape shape = random_shape(random, size);
    const double wall_excess = 2.0 * size * random.normal();
    const double scatter = launches > 1 ? random.uniform(0.0, 0.04) : 0.0;
    const double scale = 1.0 + 0.001 * random.normal();
    const double rate_hz = 240.0 + 0.24 * random.normal();
    std::vector<FilmedLaunch> filmed;
    for (int k = 0; k < launches; ++k) {
      Filming filming = run % 2 == 0 ? video() : Filming{.noise_m = 0.05e-3};
      filming.seed = 100 * run + k;
      filming.scale = scale;
      filming.true_rate_hz = rate_hz;
      filmed.push_back(
          film(uneven_ladder(mu * (1.0 + scatter * random.normal()), shape, wall_excess), filming));
    }
    const Analysis analysis = analyze_ladder(filmed);
    const Estimate& result = analysis.parameters.front();
    const double truth = true_mean(uneven_ladder(mu, shape, wall_excess));
    covered += covers(result, truth);
    consistent += analysis.verdict == Verdict::consistent;
    confidently_wrong += analysis.verdict != Verdict::inconsistent &&
                         std::abs(result.value - truth) > 3.0 * result.u;
  }
  MESSAGE(launches, " launches: of ", runs, ", ", covered, " covered, ", consistent,
          " consistent, ", confidently_wrong, " over 3 u off");
  CHECK(covered >= 0.93 * runs);
  CHECK(consistent >= 0.9 * runs);
  CHECK(confidently_wrong <= 1 + runs / 100);
}

TEST_CASE("coverage: one launch on a step, a stain or a slope") { check_coverage(1, 120); }
TEST_CASE("coverage: two launches on an uneven groove") { check_coverage(2, 80); }
TEST_CASE("coverage: three launches on an uneven groove") { check_coverage(3, 60); }
TEST_CASE("coverage: ten launches on an uneven groove") { check_coverage(10, 60); }

TEST_CASE("a stain is shown where it is, and the constant model's error is stated") {
  const Ladder<double> ladder = uneven_ladder(
      0.2, [](double x) { return 0.15 * std::exp(-std::pow((x - 0.04) / 0.012, 2)); });
  const Analysis analysis = analyze(film(ladder, video()));
  CHECK(analysis.verdict == Verdict::consistent);
  CHECK(has(analysis, FindingKind::uneven_friction));
  CHECK(analysis.parameters.front().value == near(true_mean(ladder), 0.001));
  CHECK(std::abs(named(analysis, "mu_constant").value - true_mean(ladder)) > 0.001);
  CHECK(covers(named(analysis, "mu_constant"), true_mean(ladder)));
  const FrictionProfile& profile = analysis.launches[0].friction_profile.value();
  const auto peak = std::ranges::max_element(profile.mu) - profile.mu.begin();
  CHECK(profile.position_m[peak] == near(0.17 + 0.04, 0.008));
  CHECK(profile.mu[peak] == near(0.23, 2.5 * profile.u[peak]));
  CHECK(profile.position_m[1] - profile.position_m[0] <= 0.005);
  CHECK(analysis.constant_model.value().largest_m > 0.05e-3);
  CHECK(analyze(film(ladder_with(0.2), video())).constant_model.value().largest_m < 0.02e-3);
}

TEST_CASE("more unevenness than the rig accepts is a problem, and with none the test is strict") {
  const Shape waves = [](double x) { return std::sin(x / 0.012); };
  const auto with_size = [&](double size) {
    return film(uneven_ladder(0.15, [&](double x) { return size * waves(x); }), video());
  };
  FilmedLaunch rough = with_size(0.3);
  CHECK(has(analyze(rough), FindingKind::too_uneven));
  CHECK(analyze(rough).verdict == Verdict::inconsistent);
  rough.rig.surface.unevenness.value = 0.3;
  CHECK(analyze(rough).verdict == Verdict::consistent);
  CHECK(covers(named(analyze(rough), "unevenness"), 0.3 / std::sqrt(2.0)));

  FilmedLaunch usual = with_size(0.12);
  CHECK(analyze(usual).verdict == Verdict::consistent);
  usual.rig.surface.unevenness.value = 0.0;
  usual.rig.fit.tolerance = Uncertain{};
  CHECK(analyze(usual).verdict == Verdict::inconsistent);
}

TEST_CASE("a series shows whether its launches see the same unevenness") {
  const auto repeating_share = [](double phase_step) {
    std::vector<FilmedLaunch> launches;
    for (int k = 0; k < 4; ++k) {
      const auto shape = [&](double x) { return 0.07 * std::sin(x / 0.015 + phase_step * k); };
      launches.push_back(film(uneven_ladder(0.18, shape), video(k)));
    }
    return analyze_ladder(launches).repeating_share.value();
  };
  CHECK(repeating_share(0.0) > 0.9);
  CHECK(repeating_share(1.6) < 0.2);
}

TEST_CASE("a rig that is known less well never gives a narrower interval") {
  double narrowest = 0.0;
  for (const double tilt_u_deg : {0.01, 0.1, 0.3}) {
    Rig rig = exact_rig();
    rig.launch.floor_tilt_rad->u = tilt_u_deg * kRadiansPerDegree;
    const Estimate mu = analyze_ladder({film(ladder_with(0.2), {.seed = 1}, rig),
                                        film(ladder_with(0.206), {.seed = 2}, rig)})
                            .parameters.front();
    CHECK(mu.high95 - mu.low95 > narrowest);
    narrowest = mu.high95 - mu.low95;
  }
}

}  // namespace
}  // namespace slipfit::testing
