#include <doctest/doctest.h>

#include "base/input_error.h"
#include "calibration/fit/residuals.h"
#include "experiments/ladder/plan.h"
#include "tests/experiments/ladder/synthetic.h"

namespace slipfit::testing {
namespace {

// The paper's Table 1: frames from the first row, and the ruler's readings in mm.
std::vector<FilmedLaunch> table1_at(double rate_hz, bool is_even = true) {
  const std::vector<std::vector<std::pair<int, int>>> sets{{{0, 232},
                                                            {14, 225},
                                                            {18, 220},
                                                            {27, 210},
                                                            {33, 200},
                                                            {38, 190},
                                                            {42, 180},
                                                            {45, 173},
                                                            {48, 162},
                                                            {51, 152},
                                                            {54, 141},
                                                            {56, 133},
                                                            {59, 120},
                                                            {62, 107}},
                                                           {{0, 230},
                                                            {17, 220},
                                                            {27, 210},
                                                            {34, 200},
                                                            {39, 190},
                                                            {44, 180},
                                                            {47, 170},
                                                            {51, 160},
                                                            {53, 150},
                                                            {56, 140},
                                                            {59, 130},
                                                            {61, 120},
                                                            {64, 108}}};
  std::vector<FilmedLaunch> launches;
  for (const auto& rows : sets) {
    FilmedTrack track{.frame_rate_hz = rate_hz, .resolution_m = 1e-3};
    for (const auto& [frame, mm] : rows) {
      track.points.push_back({frame, frame / rate_hz, 1e-3 * (rows.front().second - mm)});
    }
    launches.push_back({track, {}});
    if (is_even) launches.back().rig.surface.unevenness.value = 0.0;
  }
  return launches;
}

TEST_CASE("at 240 frames/s both sets of Table 1 are too fast, and point to one rate") {
  const Analysis analysis = analyze_ladder(table1_at(240.0));
  CHECK(analysis.verdict == Verdict::inconsistent);
  CHECK(figure(analysis, FindingKind::too_fast, "speed_m_s") == near(1.02, 0.01));
  CHECK(std::ranges::count(analysis.findings, FindingKind::wrong_rate, &Finding::kind) == 2);
  for (const Finding& finding : analysis.findings) {
    if (finding.kind != FindingKind::wrong_rate) continue;
    // It must lie below the stated rate by at least the excess over the frictionless speed.
    const double speed_ratio = figure(analysis, FindingKind::too_fast, "limit_m_s") /
                               figure(analysis, FindingKind::too_fast, "speed_m_s");
    CHECK(finding.figures.at("suggested_rate_hz") < 240.0 * speed_ratio);
    CHECK(finding.figures.at("suggested_rate_hz") == near(148.0, 15.0));
  }
}

TEST_CASE("at 120 frames/s Table 1 does not fit an even groove, and the cause is left open") {
  const Analysis analysis = analyze_ladder(table1_at(120.0));
  CHECK(analysis.verdict == Verdict::inconsistent);
  CHECK(analysis.parameters.front().value == near(0.232, 0.008));
  CHECK(figure(analysis, FindingKind::friction_law, "rival_push") > 0.14);
  CHECK_FALSE(has(analysis, FindingKind::pushed));
}

TEST_CASE("unevenness cannot explain Table 1 at 240 frames/s, and at 120 it costs precision") {
  const Analysis stated = analyze_ladder(table1_at(240.0, false));
  CHECK(stated.verdict == Verdict::inconsistent);
  CHECK(has(stated, FindingKind::too_fast));
  CHECK(std::ranges::count(stated.findings, FindingKind::wrong_rate, &Finding::kind) == 2);
  const Analysis halved = analyze_ladder(table1_at(120.0, false));
  CHECK(has(halved, FindingKind::uneven_friction));
  CHECK(halved.parameters.front().u > 0.01);
  CHECK(halved.parameters.at(1).value == near(0.232, 0.008));  // mu_constant.
}

TEST_CASE("the residuals' derivatives are the differences', before and after the detachment") {
  FilmedLaunch launch = film(ladder_with(0.2), video(), default_rig());
  for (Row& point : launch.track.points) point.readout_share = 0.3;
  launch.rig.fit.law = "stribeck";
  launch.rig.fit.separate_friction = true;
  launch.track.errors = {0.01, 0.25};
  const auto problem = problem_of(the_ladder(), launch.launch());
  const Samples samples = samples_of(problem);
  const ResidualFunction function =
      track_residuals(samples, {{{0.2, 2}}, std::vector<bool>(samples.size())}, std::vector{1e-3});
  std::vector<Parameter> at = problem->stated;
  for (const auto& [slot, value] : std::map<std::size_t, double>{{problem->slot("mu"), 0.18},
                                                                 {problem->slot("mu2"), 0.17},
                                                                 {problem->slot("mu_static"), 0.22},
                                                                 {problem->slot("omega0"), 0.1},
                                                                 {Instrument::optical_bend, 0.3},
                                                                 {Instrument::ramp_start, 0.301},
                                                                 {Instrument::ramp_ratio, 1.1}}) {
    at[slot] = {.value = value};
  }
  Eigen::VectorXd residuals, above, below;
  Eigen::MatrixXd jacobian;
  REQUIRE(function(at, residuals, &jacobian));
  for (std::size_t slot = 0; slot < at.size(); ++slot) {
    if (at[slot].fixed) continue;
    const double step = 1e-4 * std::max(std::abs(at[slot].value), 0.01);
    std::vector<Parameter> moved = at;
    moved[slot].value += step;
    REQUIRE(function(moved, above, nullptr));
    moved[slot].value -= 2.0 * step;
    REQUIRE(function(moved, below, nullptr));
    const Eigen::VectorXd column = jacobian.col(static_cast<Eigen::Index>(slot));
    CHECK_MESSAGE(((above - below) / (2.0 * step) - column).norm() <= 1e-3 * column.norm() + 1e-12,
                  slot);
  }
}

TEST_CASE("measured masses and a tilted floor are taken into account") {
  Ladder<double> real = ladder_with(0.2);
  real.body.rod_mass_kg = 0.0362;
  real.body.nut_mass_kg = 0.0012;
  real.floor_tilt_rad = 0.5 * kRadiansPerDegree;
  Rig rig = exact_rig();
  rig.body.rod_mass_kg->value = *real.body.rod_mass_kg;
  rig.body.nut_mass_kg.value = real.body.nut_mass_kg;
  rig.launch.floor_tilt_rad->value = real.floor_tilt_rad;
  CHECK(analyze(film(real, video(), rig)).parameters.front().value == near(0.2, 0.0004));
  // The defaults, which are for a plain rod with no nuts, cover the threaded one.
  real.floor_tilt_rad = 0.0;
  CHECK(covers(analyze(film(real, video(), default_rig())).parameters.front(), 0.2));
}

TEST_CASE("perspective that two marks cannot show widens the interval, and fails no check") {
  FilmedLaunch launch = film(ladder_with(0.2), video());
  for (Row& point : launch.track.points) {
    *point.displacement_m *= 1.0 + 0.5 * *point.displacement_m;
  }
  CHECK(analyze(launch).verdict == Verdict::inconsistent);
  launch.track.errors.bend_u_per_m = 0.25;
  const Analysis analysis = analyze(launch);
  CHECK(analysis.verdict == Verdict::consistent);
  CHECK(covers(analysis.parameters.front(), 0.2));
}

TEST_CASE("launches from different angles pool, each angle with its own line in the budget") {
  std::vector<FilmedLaunch> launches;
  for (const double degrees : {25.0, 30.0, 45.0}) {
    Ladder<double> ladder = ladder_with(0.18);
    Rig rig;
    ladder.angle_rad = rig.launch.angle_rad.value = degrees * kRadiansPerDegree;
    launches.push_back(film(ladder, video(launches.size()), rig));
  }
  const Analysis analysis = analyze_ladder(launches);
  CHECK(analysis.parameters.front().value == near(0.18, 0.0005));
  CHECK(analysis.findings.empty());
  CHECK(std::ranges::count(analysis.budget, "launch.angle", &BudgetLine::input) == 3);
}

TEST_CASE("floor and wall are fitted apart where the data allow, and else a finding says so") {
  Ladder<double> ladder = ladder_with(0.2);
  ladder.wall.mu = 0.1;
  Rig rig = exact_rig();
  rig.fit.separate_friction = true;
  const Analysis fine = analyze(film(ladder, video(), rig));
  CHECK(covers(fine.parameters.at(0), 0.2));
  CHECK(covers(fine.parameters.at(1), 0.1));
  CHECK(fine.findings.empty());
  CHECK(has(analyze(film(ladder, {.noise_m = 0.5e-3}, rig)), FindingKind::inseparable));
}

TEST_CASE("each friction law wins the ranking on its own launch, and can be fitted") {
  constexpr const char* kNames[] = {"coulomb", "viscous", "stribeck"};
  for (const Friction<double>& friction :
       {Friction<double>{.mu = 0.15},
        {.law = FrictionLaw::viscous, .mu = 0.15, .sigma_s_m = 0.1},
        {.law = FrictionLaw::stribeck, .mu = 0.12, .mu_static = 0.22}}) {
    FilmedLaunch launch = film({.floor = friction, .wall = friction}, video());
    CHECK(analyze(launch).laws.at(0).name == kNames[static_cast<int>(friction.law)]);
    launch.rig.fit.law = kNames[static_cast<int>(friction.law)];
    const Analysis own = analyze(launch);
    CHECK(own.verdict == Verdict::consistent);
    CHECK(covers(own.parameters.front(), friction.mu));
    if (friction.law == FrictionLaw::coulomb) continue;
    CHECK(covers(own.parameters.at(1), friction.sigma_s_m + friction.mu_static));  // One is 0.
  }
}

TEST_CASE("an odd launch and another reference are findings, not failures; it can be left out") {
  Rig rig = exact_rig();
  rig.reference_mu = Uncertain{0.232, kReferenceMuU};
  std::vector<FilmedLaunch> launches;
  for (const double mu : {0.2, 0.2, 0.2, 0.17}) {
    launches.push_back(film(ladder_with(mu), video(launches.size()), rig));
  }
  const Analysis all = analyze_ladder(launches);
  CHECK(all.verdict == Verdict::consistent);
  CHECK(figure(all, FindingKind::scatter, "between_launch_sd") == near(0.015, 0.001));
  CHECK(figure(all, FindingKind::reference_differs, "reference_mu") == 0.232);
  for (const Check& check : all.checks) {
    if (check.kind != CheckKind::other_launches) continue;
    CHECK((check.outcome == CheckOutcome::differs) == (check.launch == 3));
  }

  launches.back().rig.exclusions.push_back({"", "1", "oil on the floor"});
  const Analysis rest = analyze_ladder(launches);
  CHECK(rest.parameters.front().value == near(0.2, 0.0004));
  CHECK(rest.launches.back().parameters.at(0).value == near(0.17, 0.0005));
  CHECK(rest.findings.at(0).subject == "oil on the floor");
  CHECK_FALSE(has(rest, FindingKind::scatter));
}

TEST_CASE("a launch that cannot be fitted costs only itself, and alone is an error") {
  std::vector launches(2, film(ladder_with(0.2), {}));
  launches.back().track.points.resize(4);
  const Analysis analysis = analyze_ladder(launches);
  CHECK(has(analysis, FindingKind::not_fitted));
  CHECK(covers(analysis.parameters.front(), 0.2));
  CHECK_THROWS_AS((void)analyze(launches.back()), InputError);
}

TEST_CASE("a plan foretells the launch, and the uncertainty that its analysis gives") {
  PlanRequest request{.mu = 0.232, .launches = 3};
  const double uneven_u = plan_ladder(request).chosen.u.value();
  request.rig.surface.unevenness.value = 0.0;  // As the launches below are.
  const Plan plan = plan_ladder(request);
  CHECK(plan.chosen.u.value() < uneven_u);
  CHECK(plan.chosen.sticking_mu == near(0.2577907, 1e-7));
  CHECK(plan.chosen.detachment_s.value() == near(0.526194, 1e-5));
  CHECK(plan.chosen.frames == near(240.0 * plan.chosen.duration_s, 1.0));
  for (const AnglePlan& angle : plan.angles) {
    CHECK(angle.moves == (angle.angle_rad > plan.smallest_angle_rad.value()));
  }
  std::vector<FilmedLaunch> launches;
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    Filming filming = video(seed);
    filming.noise_m = request.noise_m;
    launches.push_back(film(ladder_with(request.mu), filming, request.rig));
  }
  CHECK(analyze_ladder(launches).parameters.front().u / plan.chosen.u.value() == near(1.0, 0.15));
}

TEST_CASE("in a plan, more launches shrink the scatter's part and not the rig's") {
  const Plan plan = plan_ladder({.launches = 4, .between_launch_sd = 0.01});
  CHECK(find(plan.budget, "scatter")->contribution == near(0.005, 1e-6));
  CHECK(plan.counts.front().u == near(std::hypot(plan.rig_u, 0.01), 1e-4));
  CHECK(plan.counts.back().u == near(std::hypot(plan.rig_u, 0.01 / std::sqrt(20.0)), 1e-4));
  CHECK_FALSE(plan_ladder({.mu = 0.3}).chosen.moves);
  CHECK_THROWS_AS((void)plan_ladder({.launches = 0}), InputError);
}

}  // namespace
}  // namespace slipfit::testing
