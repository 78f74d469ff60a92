// The parameters of one launch's fit, and the ladder that they describe.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "calibration/analysis.h"
#include "calibration/ladder/analyze_ladder.h"
#include "calibration/solver/least_squares.h"
#include "model/systems/ladder.h"

namespace slipfit {

inline constexpr std::size_t kDistortionTerms = 4;

// A parameter's place in every list of them. One that a fit does not use is fixed.
struct Slot {
  enum : std::size_t {
    // The launch's own.
    mu,
    mu_wall,
    sigma,
    mu_static,
    log_stribeck_speed,
    wall_excess,  // Of the wall's friction over the floor's, where mu_wall is not fitted.
    push,
    release,     // On the stated clock, from clock_origin_s().
    offset,      // The displacement that is measured at rest.
    ramp_start,  // On the same clock. From here on the frames are `ramp_ratio` times as far apart.
    ramp_ratio,
    // The rig's, which launches share.
    start,  // The release angle, or the lower ball's place if the rig gives that.
    tilt,
    gravity,
    length,
    lower_radius,
    upper_radius,
    rod_radius,
    density,
    rod_mass,
    nut_mass,
    ruler_scale,
    optical_scale,
    optical_bend,  // In 1/m: the scale changes along the way by this share for each metre.
    rate_ratio,    // The true frame rate over the stated one.
    readout,
    distortion,  // The first of the amplitudes of sin(k pi displacement / travel).
    count = distortion + kDistortionTerms,
    first_shared = start,
  };
};

// Whether a slot is measured anew in each recording.
[[nodiscard]] inline bool is_optical(std::size_t slot) {
  return slot == Slot::optical_scale || slot == Slot::optical_bend;
}

// The time on the track's clock from which the fit counts: LED 1's, or else the first row's.
[[nodiscard]] double clock_origin_s(const LaunchTrack& track);
[[nodiscard]] double frame_period_s(const LaunchTrack& track);

// Every slot at its stated value, with its prior. The friction is 0, and `rig.fit` frees its slots.
[[nodiscard]] std::vector<Parameter> stated_parameters(const LadderLaunch& launch);

// Frees the slots that `law` needs, at values that leave the friction as it was, and fixes others.
void choose_law(std::vector<Parameter>& parameters, FrictionLaw law);

[[nodiscard]] FrictionLaw law_of(const Rig& rig);
[[nodiscard]] const char* name_of(FrictionLaw law);

[[nodiscard]] std::vector<double> values_of(std::span<const Parameter> parameters);

// The name, unit, value and uncertainty by which the user knows the input in a slot with a prior.
[[nodiscard]] BudgetLine describe_input(const LadderLaunch& launch, std::size_t slot);

// An estimate of a slot, by the symbol and in the unit that the user knows.
[[nodiscard]] Estimate estimate_of(std::size_t slot, double value, double u,
                                   double degrees_of_freedom);

// The rig's body, at its stated values.
[[nodiscard]] LadderBody<double> stated_body(const Rig& rig);

template <typename T>
[[nodiscard]] Ladder<T> ladder_of(const Rig& rig, FrictionLaw law, std::span<const T> values) {
  using std::asin, std::exp;
  Ladder<T> ladder;
  LadderBody<T>& body = ladder.body;
  body.lower_radius_m = values[Slot::lower_radius];
  body.upper_radius_m = values[Slot::upper_radius];
  body.rod_radius_m = values[Slot::rod_radius];
  body.length_m = values[Slot::length];
  body.density_kg_m3 = values[Slot::density];
  body.nut_mass_kg = values[Slot::nut_mass];
  body.rod_mass_kg = values[Slot::rod_mass];
  if (!rig.body.rod_mass_kg) {
    *body.rod_mass_kg *= body.plain_rod_mass_kg() / stated_body(rig).plain_rod_mass_kg();
  }
  ladder.angle_rad = rig.launch.start_xi_m
                         ? asin((values[Slot::start] - body.upper_radius_m) / body.length_m)
                         : values[Slot::start];
  ladder.floor_tilt_rad = values[Slot::tilt];
  ladder.gravity_m_s2 = values[Slot::gravity];
  ladder.push_rad_s = values[Slot::push];

  ladder.floor = {.law = law,
                  .mu = values[Slot::mu],
                  .mu_static = values[law == FrictionLaw::stribeck ? Slot::mu_static : Slot::mu],
                  .sigma_s_m = values[Slot::sigma],
                  .stribeck_speed_m_s = exp(values[Slot::log_stribeck_speed])};
  ladder.wall = ladder.floor;
  const T excess = rig.fit.separate_friction ? values[Slot::mu_wall] - values[Slot::mu]
                                             : values[Slot::wall_excess];
  ladder.wall.mu += excess;
  ladder.wall.mu_static += excess;
  return ladder;
}

// The launch's ladder at its stated values, with Coulomb friction `mu` at floor and wall.
[[nodiscard]] Ladder<double> stated_ladder(const LadderLaunch& launch, double mu);

// xi at rest, at the stated values.
[[nodiscard]] double stated_rest_m(const LadderLaunch& launch);

// The friction from which the ladder stands, or a value above any real friction if none holds it.
[[nodiscard]] double sticking_mu(const Ladder<double>& ladder);

}  // namespace slipfit
