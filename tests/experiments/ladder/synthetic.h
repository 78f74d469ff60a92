// Launches of known truth, and ways to ask an analysis about them.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "calibration/inference/random.h"
#include "experiments/ladder/parameters.h"
#include "experiments/registry.h"
#include "experiments/steps.h"
#include "model/systems/ladder.h"

namespace slipfit::testing {

inline const Experiment& the_ladder() { return find_experiment("ladder"); }

// A launch row by row, in which faults are easy to plant.
struct Row {
  int frame = 0;
  double time_s = 0.0;
  std::optional<double> displacement_m;
  double sigma_m = 0.0;
  double readout_share = 0.0;
};

struct FilmedTrack {
  double frame_rate_hz = 0.0;
  std::vector<Row> points;
  std::optional<TimedEvent> release;
  std::optional<TimedEvent> detachment;
  InstrumentErrors errors;
  double resolution_m = 0.0;
};

struct FilmedLaunch {
  FilmedTrack track;
  Rig rig;

  [[nodiscard]] Launch launch() const {
    Measurement measurement{"launch.csv", "1", track.frame_rate_hz};
    MeasuredChannel xi{.name = "xi", .unit = "m", .resolution = track.resolution_m};
    for (const Row& row : track.points) {
      measurement.frame.push_back(row.frame);
      measurement.time_s.push_back(row.time_s);
      measurement.readout_share.push_back(row.readout_share);
      xi.values.push_back(row.displacement_m);
      xi.sigma.push_back(row.sigma_m);
    }
    measurement.channels = {xi};
    for (const auto& event : {track.release, track.detachment}) {
      if (event) measurement.events.push_back(*event);
    }
    measurement.errors = track.errors;
    return {measurement, rig};
  }
};

inline Rig default_rig() {
  Rig rig;
  the_ladder().complete_rig(rig);
  return rig;
}

// The paper's ideal body, with every input measured with great care.
inline Rig exact_rig() {
  Rig rig = default_rig();
  rig.body.length_m.u = 0.05e-3;
  rig.body.rod_mass_kg = Uncertain{LadderBody<double>().plain_rod_mass_kg(), 0.05e-3, false};
  rig.body.nut_mass_kg.u = 0.02e-3;
  rig.launch.angle_rad.u = 0.02 * kRadiansPerDegree;
  rig.launch.floor_tilt_rad->u = 0.01 * kRadiansPerDegree;
  rig.launch.gravity_m_s2.u = 0.001;
  return rig;
}

inline Ladder<double> ladder_with(double mu) {
  Ladder<double> ladder;
  ladder.floor.mu = ladder.wall.mu = mu;
  return ladder;
}

// The mean friction, from the energy that is lost until the detachment, which no coefficient
// enters.
inline double true_mean(const Ladder<double>& ladder) {
  constexpr int kNodes = 400;
  const LadderMotion<double> motion(ladder);
  const LadderBody<double>& body = ladder.body;
  const MassProperties<double>& mass = motion.mass();
  const double end_s = motion.detachment().value_or(motion.end()).time_s;
  const auto energy = [&](double t) {
    const double phi = motion.phi_rad(t);
    const double rate = motion.rate_rad_s(t);
    const double speed = std::hypot(motion.speed_m_s(t) - mass.centre_m * std::cos(phi) * rate,
                                    mass.centre_m * std::sin(phi) * rate);
    return mass.mass_kg *
               (speed * speed / 2.0 + ladder.gravity_m_s2 * mass.centre_m * std::cos(phi)) +
           mass.inertia_kg_m2 * rate * rate / 2.0;
  };
  double load_times_slip = 0.0;
  for (int k = 0; k < kNodes; ++k) {
    const double t = end_s * (k + 0.5) / kNodes;
    const double rate = motion.rate_rad_s(t);
    const auto n = motion.reactions(t).value();
    load_times_slip +=
        end_s / kNodes *
        (n.floor_n * (motion.speed_m_s(t) + body.lower_radius_m * rate) +
         n.wall_n * (body.length_m * std::sin(motion.phi_rad(t)) + body.upper_radius_m) * rate);
  }
  return (energy(0.0) - energy(end_s)) / load_times_slip;
}

struct Filming {
  double true_rate_hz = 240.0;
  double stated_rate_hz = 240.0;
  double noise_m = 0.1e-3;
  double noise_memory = 0.0;  // The correlation of neighbouring errors.
  double scale = 1.0;         // True length over measured length.
  double release_frame = 0.0;
  // A table ends at the detachment. A video has LEDs, and runs on while the ball rolls out.
  bool is_video = false;
  std::uint64_t seed = 1;
};

inline FilmedLaunch film(const Ladder<double>& ladder, const Filming& filming,
                         Rig rig = exact_rig()) {
  constexpr double kRollOutS = 0.1;
  constexpr double kLedUFrames = 0.12;
  const LadderMotion<double> motion(ladder, kLadderFitAccuracy);
  const double landing_s = motion.end().time_s;
  const double detachment_s = motion.detachment().value_or(motion.end()).time_s;
  Random random(filming.seed);
  FilmedTrack track{.frame_rate_hz = filming.stated_rate_hz};
  double error = random.normal();
  for (int frame = 0;; ++frame) {
    double time_s = (frame - filming.release_frame) / filming.true_rate_hz;
    if (time_s > (filming.is_video ? landing_s + 2 * kRollOutS : detachment_s)) break;
    if (time_s > landing_s) {
      time_s = landing_s - kRollOutS / 4 * std::expm1(-4 * (time_s - landing_s) / kRollOutS);
    }
    const double memory = filming.noise_memory;
    error = memory * error + std::sqrt(1.0 - memory * memory) * random.normal();
    const double moved_m = (motion.xi_m(time_s) - motion.xi_m(0.0)) / filming.scale;
    track.points.push_back({frame, frame / filming.stated_rate_hz,
                            moved_m + filming.noise_m * error,
                            filming.is_video ? filming.noise_m : 0.0});
  }
  const auto led = [&](std::string_view name, double time_s) {
    const double frame =
        filming.release_frame + time_s * filming.true_rate_hz + kLedUFrames * random.normal();
    return TimedEvent{std::string(name), frame, frame / filming.stated_rate_hz,
                      kLedUFrames / filming.stated_rate_hz};
  };
  if (filming.is_video) {
    track.release = led(kRelease, 0.0);
    track.detachment = led(kDetachment, detachment_s);
  }
  return {std::move(track), std::move(rig)};
}

inline Filming video(std::uint64_t seed = 1) {
  return {.noise_m = 0.015e-3, .release_frame = 5.3, .is_video = true, .seed = seed};
}

// Removes frames from `first` on, or for a negative count repeats the one before, and numbers the
// rest as if nothing had happened.
inline void hide_drop(FilmedTrack& track, int first, int count) {
  std::vector<Row>& points = track.points;
  const auto at = points.begin() + first;
  if (count > 0) {
    points.erase(at, at + count);
  } else {
    points.insert(at, -count, Row(at[-1]));
  }
  for (int frame = 0; frame < std::ssize(points); ++frame) {
    points[frame].frame = frame;
    points[frame].time_s = frame / track.frame_rate_hz;
  }
  if (track.detachment && track.detachment->frame > first) {
    track.detachment->time_s -= count / track.frame_rate_hz;
  }
}

inline Analysis analyze_ladder(const std::vector<FilmedLaunch>& filmed) {
  std::vector<Launch> launches;
  for (const FilmedLaunch& one : filmed) launches.push_back(one.launch());
  return analyze_launches(the_ladder(), launches);
}

inline Analysis analyze(const FilmedLaunch& launch) { return analyze_ladder({launch}); }

inline bool has(const Analysis& analysis, FindingKind kind) {
  return std::ranges::count(analysis.findings, kind, &Finding::kind) > 0;
}

// Of the first finding of a kind; NaN without one.
inline double figure(const Analysis& analysis, FindingKind kind, const char* name) {
  const auto found = std::ranges::find(analysis.findings, kind, &Finding::kind);
  return found == analysis.findings.end() ? NAN : found->figures.at(name);
}

inline std::vector<int> frames(const Analysis& analysis, FindingKind kind) {
  const auto found = std::ranges::find(analysis.findings, kind, &Finding::kind);
  return found == analysis.findings.end() ? std::vector<int>{} : found->frames;
}

// Equal to whatever lies within `reach` of `value`.
inline doctest::Approx near(double value, double reach) {
  constexpr double kScale = 1e9;  // Far above any value, which makes the tolerance absolute.
  return doctest::Approx(value).scale(kScale).epsilon(reach / kScale);
}

inline const Check* find(const Analysis& analysis, CheckKind kind) {
  const auto found = std::ranges::find(analysis.checks, kind, &Check::kind);
  return found == analysis.checks.end() ? nullptr : &*found;
}

inline const BudgetLine* find(const std::vector<BudgetLine>& budget, const char* input) {
  const auto found = std::ranges::find(budget, input, &BudgetLine::input);
  return found == budget.end() ? nullptr : &*found;
}

inline bool covers(const Estimate& estimate, double truth) {
  return estimate.low95 <= truth && truth <= estimate.high95;
}

}  // namespace slipfit::testing
