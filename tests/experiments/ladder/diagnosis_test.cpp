#include <doctest/doctest.h>

#include <cstdlib>
#include <string>

#include "experiments/ladder/capture_rate.h"
#include "tests/experiments/ladder/planted_faults.h"

namespace slipfit::testing {
namespace {

// The share of random tables whose analysis names just the planted faults. SLIPFIT_TRIALS sets a
// larger number of tables, and prints each share.
double share_named(Lab lab, const std::set<Fault>& faults, int trials, bool is_even = false) {
  const char* asked = std::getenv("SLIPFIT_TRIALS");
  if (asked != nullptr) trials = std::max(trials, std::stoi(asked));
  int named = 0;
  for (int seed = 0; seed < trials; ++seed) {
    Planted planted = plant(lab, faults, 5000 + seed);
    if (is_even) planted.launch.rig.surface.unevenness.value = 0.0;
    const Analysis analysis = analyze(planted.launch);
    INFO(name_of(lab, faults), ", seed ", seed);
    // Whatever the diagnosis, a number that may be quoted is right.
    const Estimate& mu = analysis.parameters.front();
    if (analysis.verdict == Verdict::consistent)
      CHECK(std::abs(mu.value - planted.mu) < 4.0 * mu.u);
    if (!names_just_the_faults(analysis, planted)) continue;
    ++named;
    if (faults.empty() || std::ranges::max(faults) < Fault::rate) {
      CHECK(std::abs(mu.value - planted.mu) < 4.0 * mu.u);
    } else {
      CHECK(analysis.verdict == Verdict::inconsistent);
    }
  }
  if (asked != nullptr) MESSAGE(name_of(lab, faults), ": ", named, " of ", trials);
  return static_cast<double>(named) / trials;
}

TEST_CASE("survey: sound tables raise no alarm") {
  for (const Lab lab :
       {Lab::paper, Lab::varied, Lab::by_hand, Lab::slippery, Lab::sticky, Lab::camera}) {
    CHECK(share_named(lab, {}, 40) >= 0.95);
  }
}

TEST_CASE("survey: each fault is named, and no other") {
  using enum Fault;
  for (const Lab lab : {Lab::paper, Lab::varied, Lab::camera}) {
    for (const Fault fault : {typo, drop, repeat, push, rate, ramp, viscous}) {
      CHECK_MESSAGE(share_named(lab, {fault}, 5) >= 0.8, name_of(lab, {fault}));
    }
  }
  CHECK(share_named(Lab::camera, {stribeck}, 5) >= 0.8);
  // In a table, a faint excess at low speed looks like a rougher start, unless that is ruled out.
  CHECK(share_named(Lab::paper, {stribeck}, 5, true) >= 0.8);
  CHECK(share_named(Lab::paper, {stribeck}, 5) >= 0.6);
  for (const Lab lab : {Lab::by_hand, Lab::slippery, Lab::sticky}) {
    for (const Fault fault : {typo, push, rate}) {
      CHECK_MESSAGE(share_named(lab, {fault}, 3) >= 0.66, name_of(lab, {fault}));
    }
  }
}

TEST_CASE("survey: faint faults in few or noisy points are named at least now and then") {
  CHECK(share_named(Lab::varied, {Fault::stribeck}, 6) >= 0.33);
  share_named(Lab::by_hand, {Fault::stribeck}, 10);  // Unnamed, but the mean must be right.
  CHECK(share_named(Lab::by_hand, {Fault::drop}, 6) >= 0.33);
}

TEST_CASE("survey: two faults at once are both named") {
  using enum Fault;
  for (const std::set<Fault>& pair : {std::set{typo, drop},
                                      {typo, push},
                                      {typo, rate},
                                      {drop, push},
                                      {drop, rate},
                                      {push, rate}}) {
    CHECK_MESSAGE(share_named(Lab::paper, pair, 3) >= 0.66, name_of(Lab::paper, pair));
  }
}

TEST_CASE("a wrong rate's finding has the rate that fits and its mu; the result keeps the stated") {
  const FilmedLaunch launch = film(ladder_with(0.22), {.true_rate_hz = 120.0});
  const Analysis analysis = analyze(launch);
  CHECK(figure(analysis, FindingKind::wrong_rate, "suggested_rate_hz") == near(120.0, 2.0));
  CHECK(figure(analysis, FindingKind::wrong_rate, "implied_mu") == near(0.22, 0.002));
  CHECK(analysis.parameters.front().value < 0.1);
  CHECK(has(analysis, FindingKind::too_fast));
}

TEST_CASE("the motion tells the capture rate of slow motion that is stored at 30 frames/s") {
  Filming slowed = video();
  slowed.stated_rate_hz = 30.0;
  CHECK(ladder::suggest_capture_rate(the_ladder(), film(ladder_with(0.15), slowed).launch())
            .hz.value()
            .value == near(240.0, 3.0));
}

TEST_CASE("a change of rate is located") {
  FilmedLaunch launch = film(ladder_with(0.22), {});
  speed_up(launch.track, 70, 4);
  CHECK(ladder::suggest_capture_rate(the_ladder(), launch.launch()).changes);
  const Analysis analysis = analyze(launch);
  CHECK(figure(analysis, FindingKind::rate_changes, "rate_ratio") == near(0.25, 0.02));
  CHECK(frames(analysis, FindingKind::rate_changes) == std::vector{70});
}

TEST_CASE("dropped and repeated frames are counted and located, and cost no point") {
  for (const int count : {1, 4, -1, -3}) {
    FilmedLaunch launch = film(ladder_with(0.17), video());
    hide_drop(launch.track, 66, count);
    const Analysis analysis = analyze(launch);
    CHECK(analysis.findings.size() == 1);
    CHECK(figure(analysis, FindingKind::hidden_drop, "missing_frames") == count);
    CHECK(frames(analysis, FindingKind::hidden_drop) == std::vector{66});
    CHECK(analysis.parameters.front().value == near(0.17, 0.0005));
    CHECK(analysis.verdict == Verdict::consistent);
  }
}

TEST_CASE("mistyped points are listed, the first and the last too") {
  FilmedLaunch launch = film(ladder_with(0.2), {});
  const std::vector wrong{0, 40, 41, launch.track.points.back().frame};
  for (const int frame : wrong) *launch.track.points[frame].displacement_m -= 0.004;
  const Analysis analysis = analyze(launch);
  CHECK(frames(analysis, FindingKind::outlier) == wrong);
  CHECK(figure(analysis, FindingKind::outlier, "largest_residual_mm") == near(4.0, 0.4));
  CHECK(analysis.parameters.front().value == near(0.2, 0.001));
}

TEST_CASE("a wild value at either end is set aside, in a dense table and in a thin one") {
  for (const int stride : {1, 4}) {
    FilmedLaunch sound = film(ladder_with(0.17), {});
    std::erase_if(sound.track.points, [&](const Row& p) { return p.frame % stride != 0; });
    const std::size_t last = sound.track.points.size() - 1;
    for (const std::size_t row : {std::size_t{0}, std::size_t{1}, last - 1, last}) {
      for (const double error_m : {-0.1, -0.01, 0.01, 0.1}) {
        FilmedLaunch launch = sound;
        *launch.track.points[row].displacement_m += error_m;
        const Analysis analysis = analyze(launch);
        INFO("stride ", stride, ", row ", row, ", error ", error_m);
        CHECK(analysis.findings.size() == 1);
        CHECK(frames(analysis, FindingKind::outlier) ==
              std::vector{launch.track.points[row].frame});
        CHECK(analysis.parameters.front().value == near(0.17, 0.002));
      }
    }
  }
}

TEST_CASE("a push is fitted, also after some frames of rest") {
  Ladder<double> ladder = ladder_with(0.2);
  ladder.push_rad_s = 0.3;
  for (const double release_frame : {0.0, 0.6, 7.4}) {
    const Analysis analysis = analyze(film(ladder, {.release_frame = release_frame}));
    CHECK(analysis.findings.size() == 1);
    CHECK(figure(analysis, FindingKind::pushed, "push_rad_s") == near(0.3, 0.02));
    CHECK(analysis.parameters.front().value == near(0.2, 0.002));
  }
}

TEST_CASE("a release angle that is not the stated one is found, however far off") {
  for (const double degrees : {27.0, 33.0, 42.0}) {
    Ladder<double> ladder = ladder_with(0.2);
    ladder.angle_rad = degrees * kRadiansPerDegree;
    const Analysis analysis = analyze(film(ladder, {.noise_m = 0.05e-3}));
    CHECK(analysis.verdict == Verdict::inconsistent);
    CHECK(figure(analysis, FindingKind::wrong_input, "fitted") / kRadiansPerDegree ==
          near(degrees, 1.0));
  }
}

TEST_CASE("a wall that is smoother than the floor lowers the mean, and fails the strict test") {
  Ladder<double> ladder = ladder_with(0.2);
  ladder.wall.mu = 0.05;
  FilmedLaunch launch = film(ladder, video());
  const Analysis mean = analyze(launch);
  CHECK(mean.verdict == Verdict::consistent);
  CHECK(covers(mean.parameters.front(), true_mean(ladder)));
  launch.rig.surface.unevenness.value = 0.0;
  CHECK(figure(analyze(launch), FindingKind::friction_law, "mu_wall") == near(0.05, 0.03));
}

TEST_CASE("a pattern that no hypothesis explains fails the model, but an optical one does not") {
  for (const double size_m : {0.07e-3, 1e-3}) {
    FilmedLaunch launch = film(ladder_with(0.2), {.noise_m = 0.01e-3});
    for (Row& point : launch.track.points) {
      *point.displacement_m += size_m * std::sin(*point.displacement_m / 0.006);
    }
    const Analysis analysis = analyze(launch);
    const bool is_large = size_m > 0.1e-3;
    CHECK(has(analysis, FindingKind::unexplained) == is_large);
    CHECK(analysis.verdict == (is_large ? Verdict::inconsistent : Verdict::consistent));
  }
}

TEST_CASE("LED 2 is held out: it can fail the model, but never moves mu") {
  FilmedLaunch launch = film(ladder_with(0.2), video());
  const Analysis sound = analyze(launch);
  CHECK(find(sound, CheckKind::detachment_time)->outcome == CheckOutcome::passed);
  CHECK(find(sound, CheckKind::detachment_position)->outcome == CheckOutcome::passed);
  launch.track.detachment->time_s += 3.0 / 240.0;
  const Analysis late = analyze(launch);
  CHECK(late.verdict == Verdict::inconsistent);
  CHECK(has(late, FindingKind::detachment));
  CHECK(late.parameters.front().value == near(sound.parameters.front().value, 0.0003));
  CHECK(late.parameters.front().u > sound.parameters.front().u);
}

TEST_CASE("six points give a number, but no verdict") {
  FilmedLaunch launch = film(ladder_with(0.2), {});
  std::erase_if(launch.track.points, [](const Row& point) { return point.frame % 18 != 0; });
  const Analysis analysis = analyze(launch);
  CHECK(covers(analysis.parameters.front(), 0.2));
  CHECK(analysis.verdict == Verdict::inconclusive);
}

}  // namespace
}  // namespace slipfit::testing
