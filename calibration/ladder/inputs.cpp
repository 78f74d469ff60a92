#include "calibration/ladder/inputs.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "base/statistics.h"
#include "calibration/inference/distributions.h"
#include "calibration/inference/estimate.h"

namespace slipfit {
namespace {

constexpr double kRodMassU = 0.15;  // Relative. An M5 thread is 21 % lighter than a plain rod.
constexpr double kFrameRateU = 0.001;
// Of each term: together they make smooth errors of 0.06 mm RMS, and 0.1 mm at their peaks.
constexpr double kDistortionU = 0.04e-3;
// In 1/m. Two marks do not show perspective: a camera that is turned by 10 degrees bends this much.
constexpr double kUnseenBendU = 0.25;
// In frames: covers a global shutter, and a rolling one that takes the whole frame.
constexpr Uncertain kReadoutFrames{0.5, 0.5};
// Within a factor of three of 0.1 m/s. Without a prior, it is lost where mu_static nears mu.
constexpr Prior kLogStribeckSpeed{-2.3, 1.1};
// In s/m. Below it, any usual friction would turn negative within its fall.
constexpr double kLowestSigma = -0.5;
constexpr double kLeastReleaseUFrames = 0.02;
constexpr double kRoughestMu = 2.0;

struct Label {
  const char* name;
  const char* unit;
};

constexpr std::array<Label, Slot::distortion + 1> kLabels{{
    {"mu", ""},
    {"mu_wall", ""},
    {"sigma", "s/m"},
    {"mu_static", ""},
    {"v_s", "m/s"},
    {"mu_wall_excess", ""},
    {"push", "rad/s"},
    {"release_time", "s"},
    {"offset", "m"},
    {"ramp_start", "s"},
    {"ramp_ratio", ""},
    {"launch.angle", "rad"},
    {"launch.floor_tilt", "rad"},
    {"launch.gravity", "m/s^2"},
    {"body.length", "m"},
    {"body.lower_radius", "m"},
    {"body.upper_radius", "m"},
    {"body.rod_radius", "m"},
    {"body.density", "kg/m^3"},
    {"body.rod_mass", "kg"},
    {"body.nut_mass", "kg"},
    {"ruler.scale", ""},
    {"optical_scale", ""},
    {"optical_bend", "1/m"},
    {"camera.frame_rate", "Hz"},
    {"camera.readout", "s"},
    {"optical_distortion", "m"},
}};

Label label_of(std::size_t slot) { return kLabels[std::min<std::size_t>(slot, Slot::distortion)]; }

Uncertain rod_mass(const Rig& rig) {
  const double plain_kg = stated_body(rig).plain_rod_mass_kg();
  return rig.body.rod_mass_kg.value_or(Uncertain{plain_kg, kRodMassU * plain_kg});
}

Uncertain rate_ratio(const Rig& rig) {
  const std::optional<Uncertain>& rate = rig.camera.frame_rate_hz;
  return rate ? Uncertain{1.0, rate->u / rate->value, rate->u_is_default}
              : Uncertain{1.0, kFrameRateU};
}

Uncertain readout(const LadderLaunch& launch) {
  const LaunchTrack& track = launch.track;
  const bool matters =
      std::ranges::any_of(track.points, [](const TrackPoint& p) { return p.readout_share != 0.0; });
  if (!matters) return {};
  const double period_s = frame_period_s(track);
  return launch.rig.camera.readout_s.value_or(
      Uncertain{kReadoutFrames.value * period_s, kReadoutFrames.u * period_s});
}

// What is known beforehand of the release time, or of one of the rig's slots.
Uncertain stated_input(const LadderLaunch& launch, std::size_t slot) {
  const Rig& rig = launch.rig;
  switch (slot) {
    case Slot::release: {
      if (!launch.track.release) return {};
      const double least_s = kLeastReleaseUFrames * frame_period_s(launch.track);
      return {0.0, std::max(launch.track.release->u_s, least_s), false};
    }
    case Slot::start:
      return rig.launch.start_xi_m.value_or(rig.launch.angle_rad);
    case Slot::tilt:
      return rig.launch.floor_tilt_rad;
    case Slot::gravity:
      return rig.launch.gravity_m_s2;
    case Slot::length:
      return rig.body.length_m;
    case Slot::lower_radius:
      return rig.body.lower_radius_m;
    case Slot::upper_radius:
      return rig.body.upper_radius_m;
    case Slot::rod_radius:
      return rig.body.rod_radius_m;
    case Slot::density:
      return rig.body.density_kg_m3;
    case Slot::rod_mass:
      return rod_mass(rig);
    case Slot::nut_mass:
      return rig.body.nut_mass_kg;
    case Slot::ruler_scale:
      return rig.ruler.scale;
    case Slot::optical_scale:
      return {1.0, launch.track.scale_u, false};
    case Slot::optical_bend: {
      const auto marks =
          std::ranges::count(launch.track.findings, FindingKind::scale_from_marks, &Finding::kind);
      return {0.0, marks > 0 ? kUnseenBendU : 0.0, false};
    }
    case Slot::rate_ratio:
      return rate_ratio(rig);
    case Slot::readout:
      return readout(launch);
    default:
      return {0.0, kDistortionU, false};
  }
}

void take_stated(Parameter& parameter, const Uncertain& stated) {
  parameter.value = stated.value;
  parameter.fixed = !(stated.u > 0.0);
  if (!parameter.fixed) parameter.prior = Prior{stated.value, stated.u};
}

}  // namespace

double clock_origin_s(const LaunchTrack& track) {
  if (track.release) return track.release->time_s;
  return track.points.empty() ? 0.0 : track.points.front().time_s;
}

double frame_period_s(const LaunchTrack& track) {
  if (track.frame_rate_hz > 0.0) return 1.0 / track.frame_rate_hz;
  std::vector<double> steps_s;
  for (std::size_t i = 1; i < track.points.size(); ++i) {
    steps_s.push_back(track.points[i].time_s - track.points[i - 1].time_s);
  }
  return steps_s.empty() ? 0.0 : sample_median(std::move(steps_s));
}

std::vector<Parameter> stated_parameters(const LadderLaunch& launch) {
  std::vector<Parameter> parameters;
  for (std::size_t slot = 0; slot < Slot::count; ++slot) {
    Parameter& parameter = parameters.emplace_back(Parameter{.fixed = true});
    if (slot == Slot::release || slot >= Slot::first_shared) {
      take_stated(parameter, stated_input(launch, slot));
    }
  }
  for (const std::size_t slot : {Slot::mu, Slot::mu_wall, Slot::mu_static, Slot::push}) {
    parameters[slot].lower = 0.0;
  }
  for (const std::size_t slot : {Slot::mu, Slot::release, Slot::offset}) {
    parameters[slot].fixed = false;
  }
  parameters[Slot::mu_wall].fixed = !launch.rig.fit.separate_friction;
  parameters[Slot::sigma].lower = kLowestSigma;
  parameters[Slot::ramp_ratio].value = 1.0;
  parameters[Slot::log_stribeck_speed].value = kLogStribeckSpeed.mean;
  parameters[Slot::log_stribeck_speed].prior = kLogStribeckSpeed;
  if (!launch.track.release && !launch.track.starts_after_release) {
    parameters[Slot::release].lower = -0.5 * frame_period_s(launch.track);
  }
  choose_law(parameters, law_of(launch.rig));
  return parameters;
}

void choose_law(std::vector<Parameter>& parameters, FrictionLaw law) {
  parameters[Slot::sigma].value = 0.0;
  parameters[Slot::sigma].fixed = law != FrictionLaw::viscous;
  parameters[Slot::mu_static].value = parameters[Slot::mu].value;
  parameters[Slot::mu_static].fixed = law != FrictionLaw::stribeck;
  parameters[Slot::log_stribeck_speed].fixed = law != FrictionLaw::stribeck;
}

FrictionLaw law_of(const Rig& rig) {
  for (const FrictionLaw law : {FrictionLaw::viscous, FrictionLaw::stribeck}) {
    if (rig.fit.law == name_of(law)) return law;
  }
  return FrictionLaw::coulomb;
}

const char* name_of(FrictionLaw law) {
  if (law == FrictionLaw::coulomb) return "coulomb";
  return law == FrictionLaw::viscous ? "viscous" : "stribeck";
}

std::vector<double> values_of(std::span<const Parameter> parameters) {
  std::vector<double> values;
  for (const Parameter& parameter : parameters) values.push_back(parameter.value);
  return values;
}

BudgetLine describe_input(const LadderLaunch& launch, std::size_t slot) {
  Label label = label_of(slot);
  if (slot == Slot::start && launch.rig.launch.start_xi_m) label = {"launch.start_xi", "m"};
  const Uncertain stated = stated_input(launch, slot);
  const double factor = slot == Slot::rate_ratio ? 1.0 / frame_period_s(launch.track) : 1.0;
  BudgetLine line{.input = label.name,
                  .unit = label.unit,
                  .u = factor * stated.u,
                  .u_is_default = stated.u_is_default,
                  .belongs_to_rig = slot >= Slot::first_shared};
  // The others are measured anew in each recording, and have no value that two results share.
  if (line.belongs_to_rig && !is_optical(slot) && slot < Slot::distortion) {
    line.value = factor * stated.value;
  }
  return line;
}

Estimate estimate_of(std::size_t slot, double value, double u, double degrees_of_freedom) {
  const Label label = label_of(slot);
  Estimate estimate = make_estimate(label.name, label.unit, value, u, degrees_of_freedom);
  if (slot == Slot::log_stribeck_speed) {
    for (double* end : {&estimate.value, &estimate.low95, &estimate.high95}) *end = std::exp(*end);
    estimate.u *= estimate.value;
  }
  const bool is_friction = slot == Slot::mu || slot == Slot::mu_wall || slot == Slot::mu_static;
  return is_friction ? bounded_below(std::move(estimate), 0.0) : estimate;
}

LadderBody<double> stated_body(const Rig& rig) {
  return {.lower_radius_m = rig.body.lower_radius_m.value,
          .upper_radius_m = rig.body.upper_radius_m.value,
          .rod_radius_m = rig.body.rod_radius_m.value,
          .length_m = rig.body.length_m.value,
          .density_kg_m3 = rig.body.density_kg_m3.value};
}

Ladder<double> stated_ladder(const LadderLaunch& launch, double mu) {
  std::vector<double> values = values_of(stated_parameters(launch));
  values[Slot::mu] = values[Slot::mu_wall] = mu;
  return ladder_of<double>(launch.rig, FrictionLaw::coulomb, values);
}

double stated_rest_m(const LadderLaunch& launch) {
  const Ladder<double> ladder = stated_ladder(launch, 0.0);
  return ladder.body.upper_radius_m + ladder.body.length_m * std::sin(ladder.angle_rad);
}

double sticking_mu(const Ladder<double>& ladder) {
  return std::min(sticking_limit(stance_of(ladder)).value_or(kRoughestMu), kRoughestMu);
}

}  // namespace slipfit
