// Random tables with planted faults, and whether an analysis names just those.
#pragma once

#include <array>
#include <set>
#include <string>

#include "tests/experiments/ladder/synthetic.h"

namespace slipfit::testing {

enum class Lab {
  paper,     // The paper's rig at 240 frames/s, mu from 0.08 to 0.23, noise up to 0.15 mm.
  varied,    // Other bodies, angles, rates and spacings, and noise up to 0.3 mm.
  by_hand,   // The paper's rig, with 14 readings to 1 mm.
  slippery,  // The paper's rig with mu below 0.01.
  sticky,    // The paper's rig within 3 % of its sticking limit.
  camera,    // The paper's rig in a video, with both LEDs.
};

// Those before `rate` can be repaired.
enum class Fault { typo, drop, repeat, push, rate, ramp, stribeck, viscous };

inline std::string name_of(Lab lab, const std::set<Fault>& faults) {
  constexpr std::array kLabs{"paper", "varied", "by hand", "slippery", "sticky", "camera"};
  constexpr std::array kFaults{"typo", "drop", "repeat",   "push",
                               "rate", "ramp", "stribeck", "viscous"};
  std::string name = kLabs[static_cast<std::size_t>(lab)];
  for (const Fault fault : faults)
    name.append(" + ").append(kFaults[static_cast<std::size_t>(fault)]);
  return name;
}

struct Planted {
  FilmedLaunch launch;
  double mu = 0.0;
  double true_rate_hz = 0.0;
  std::set<Fault> faults;
};

template <typename T, std::size_t kCount>
T one_of(Random& random, const T (&choices)[kCount]) {
  return choices[static_cast<std::size_t>(random.uniform(0.0, kCount))];
}

inline void vary_rig(Random& random, Ladder<double>& ladder, Rig& rig) {
  ladder.angle_rad = rig.launch.angle_rad.value = random.uniform(22.0, 45.0) * kRadiansPerDegree;
  LadderBody<double>& body = ladder.body;
  body.length_m = rig.body.length_m.value = random.uniform(0.25, 0.45);
  body.lower_radius_m = rig.body.lower_radius_m.value = random.uniform(0.008, 0.013);
  body.upper_radius_m = rig.body.upper_radius_m.value = random.uniform(0.008, 0.013);
  rig.body.rod_mass_kg->value = body.plain_rod_mass_kg();
}

// From frame `first` on, only every `stride`th frame was kept.
inline void speed_up(FilmedTrack& track, int first, int stride) {
  std::erase_if(track.points, [&](const Row& point) {
    return point.frame > first && (point.frame - first) % stride != 0;
  });
  hide_drop(track, first, 0);
  track.detachment.reset();
}

// As the paper's authors did: the first frame, and then one about every 10 mm, to the millimetre.
inline void read_by_hand(FilmedTrack& track, Random& random) {
  constexpr double kSteps = 13.0;
  const double step_m = *track.points.back().displacement_m / kSteps;
  const double zero_m = random.uniform(0.0, 1e-3);
  std::vector<Row> readings;
  for (Row point : track.points) {
    const auto count = static_cast<double>(readings.size());
    if (!readings.empty() && *point.displacement_m < (count - 0.3) * step_m) continue;
    point.displacement_m = 1e-3 * std::round(1e3 * (*point.displacement_m + zero_m));
    readings.push_back(point);
  }
  track.points = std::move(readings);
  track.resolution_m = 1e-3;
}

inline Planted plant(Lab lab, const std::set<Fault>& faults, std::uint64_t seed) {
  Random random(1000 * seed + static_cast<std::uint64_t>(lab));
  Ladder<double> ladder;
  Rig rig = exact_rig();
  Filming filming{.noise_m = random.uniform(0.05e-3, 0.15e-3), .seed = seed};
  int stride = 1;
  if (lab == Lab::camera) filming = video(seed);
  if (lab == Lab::by_hand) filming.noise_m *= 2.0;
  if (lab == Lab::varied) {
    vary_rig(random, ladder, rig);
    filming.noise_m = random.uniform(0.02e-3, 0.3e-3);
    filming.stated_rate_hz = one_of(random, {120.0, 240.0, 240.0, 480.0});
    filming.release_frame = one_of(random, {0.0, 0.0, 0.6, 7.4});
    if (filming.stated_rate_hz > 120.0) stride = one_of(random, {1, 1, 2, 3});
  }
  const double limit = slipfit::ladder::sticking_mu(ladder);
  double mu = limit * (lab == Lab::slippery ? random.uniform(0.0, 0.04)
                       : lab == Lab::sticky ? random.uniform(0.97, 0.998)
                                            : random.uniform(0.3, 0.9));
  if (faults.contains(Fault::stribeck)) {
    const double ratio = random.uniform(1.4, 2.0);
    mu = std::min(mu, limit * random.uniform(0.7, 0.9) / ratio);
    ladder.floor = {.law = FrictionLaw::stribeck, .mu_static = ratio * mu};
  }
  if (faults.contains(Fault::viscous)) {
    ladder.floor = {.law = FrictionLaw::viscous, .sigma_s_m = random.uniform(0.05, 0.2)};
  }
  ladder.floor.mu = mu;
  ladder.wall = ladder.floor;
  if (faults.contains(Fault::push)) ladder.push_rad_s = random.uniform(0.15, 0.5);
  filming.true_rate_hz = filming.stated_rate_hz;
  if (faults.contains(Fault::rate)) {
    filming.true_rate_hz *= one_of(random, {0.25, 0.5, 0.5, 0.75, 1.25, 2.0, 2.0, 4.0});
  }

  Planted planted{film(ladder, filming, rig),
                  ladder.floor.law == FrictionLaw::coulomb ? mu : true_mean(ladder),
                  filming.true_rate_hz, faults};
  FilmedTrack& track = planted.launch.track;
  // Where the ball has made a random share of its way; a video runs on past the landing.
  const auto somewhere = [&](double from, double to) {
    const double way_m = *track.points.back().displacement_m * (filming.is_video ? 0.75 : 1.0);
    const double moved_m = random.uniform(from, to) * way_m;
    const auto is_past = [&](const Row& point) { return *point.displacement_m > moved_m; };
    return static_cast<int>(std::ranges::find_if(track.points, is_past) - track.points.begin());
  };
  if (faults.contains(Fault::ramp)) speed_up(track, somewhere(0.05, 0.5), one_of(random, {2, 4}));
  if (faults.contains(Fault::drop)) {
    hide_drop(track, somewhere(0.04, 0.6), one_of(random, {1, 2, 3, 4, 5}));
  }
  if (faults.contains(Fault::repeat)) {
    hide_drop(track, somewhere(0.04, 0.8), -one_of(random, {1, 2, 3}));
  }
  std::erase_if(track.points, [&](const Row& point) { return point.frame % stride != 0; });
  if (lab == Lab::by_hand) read_by_hand(track, random);
  if (faults.contains(Fault::typo)) {
    const double rows = (filming.is_video ? 0.6 : 1.0) * static_cast<double>(track.points.size());
    const double size_mm =
        one_of(random, {lab == Lab::by_hand ? 9.0 : 3.0, 10.0, 10.0, 18.0, 100.0});
    *track.points[static_cast<std::size_t>(random.uniform(0.0, rows))].displacement_m +=
        one_of(random, {-1e-3, 1e-3}) * size_mm;
  }
  return planted;
}

// The faults that an analysis names. It tells neither a ramp from a wrong rate, nor a repeat from
// a drop, nor one law from another by their codes, so the first of each pair stands for both.
inline std::set<Fault> named_faults(const Analysis& analysis) {
  using enum FindingKind;
  std::set<Fault> named;
  for (const Finding& finding : analysis.findings) {
    const FindingKind kind = finding.kind;
    if (kind == wrong_rate || kind == too_fast || kind == rate_changes) named.insert(Fault::rate);
    if (kind == hidden_drop || kind == repeated_frames) named.insert(Fault::drop);
    if (kind == pushed) named.insert(Fault::push);
    if (kind == outlier) named.insert(Fault::typo);
    if (kind == friction_law) named.insert(Fault::stribeck);
  }
  return named;
}

inline bool names_just_the_faults(const Analysis& analysis, const Planted& planted) {
  std::set<Fault> expected;
  for (const Fault fault : planted.faults) {
    expected.insert(fault == Fault::ramp      ? Fault::rate
                    : fault == Fault::repeat  ? Fault::drop
                    : fault == Fault::viscous ? Fault::stribeck
                                              : fault);
  }
  return named_faults(analysis) == expected;
}

}  // namespace slipfit::testing
