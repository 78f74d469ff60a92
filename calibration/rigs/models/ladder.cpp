// The ladder for `simulate`, `--cases` and `basins`. Its fit is in calibration/ladder.
#include "model/systems/ladder.h"

#include <memory>

#include "calibration/rigs/model_definition.h"

namespace slipfit::ladder_model {
namespace {

constexpr double kRightAngle = std::numbers::pi / 2.0;

// The body's, the angle's and gravity's defaults come from the rig.
std::vector<Symbol> symbols() {
  return {
      {"mu", "", "friction at floor and wall", 0.232, 0, 100},
      {"mu1", "", "friction at the floor, if not mu", kUnset, 0, 100},
      {"mu2", "", "friction at the wall, if not mu", kUnset, 0, 100},
      {"mu_static", "", "static friction at floor and wall", kUnset, 0, 100},
      {"mu1_static", "", "static friction at the floor", kUnset, 0, 100},
      {"mu2_static", "", "static friction at the wall", kUnset, 0, 100},
      {.name = "law", .meaning = "friction law", .choices = {"coulomb", "viscous", "stribeck"}},
      {"sigma", "s/m", "rise of viscous friction with speed", kUnset, -100, 100},
      {"v_s", "m/s", "speed at which Stribeck friction falls off", 0.1, 1e-4, 100},
      {"phi0", "rad", "release angle, from the wall", kUnset, 0, kRightAngle},
      {"omega0", "rad/s", "push: the angle's rate at the release", 0, 0, 1000},
      {"tilt", "rad", "floor's tilt, downhill from the wall", kUnset, -1, 1},
      {"g", "m/s^2", "gravity", kUnset, 1e-3, 1e4},
      {"L", "m", "length between the balls' centres", kUnset, 1e-4, 1e3},
      {"r1", "m", "lower ball's radius", kUnset, 0, 1e3},
      {"r2", "m", "upper ball's radius", kUnset, 0, 1e3},
      {"r", "m", "rod's radius", kUnset, 0, 1e3},
      {"rho", "kg/m^3", "density", kUnset, 1e-3, 1e6},
      {"m_rod", "kg", "rod's mass, if not that of a plain cylinder", kUnset, 0, 1e6},
      {"m_nut", "kg", "mass of each nut", kUnset, 0, 1e6},
      {"t_probe", "s", "time at which the state is reported", kUnset, 0, 1e6},
  };
}

void take_rig(const Rig& rig, Settings& s) {
  s.suggest("r1", rig.body.lower_radius_m.value);
  s.suggest("r2", rig.body.upper_radius_m.value);
  s.suggest("r", rig.body.rod_radius_m.value);
  s.suggest("L", rig.body.length_m.value);
  s.suggest("rho", rig.body.density_kg_m3.value);
  s.suggest("m_nut", rig.body.nut_mass_kg.value);
  if (rig.body.rod_mass_kg) s.suggest("m_rod", rig.body.rod_mass_kg->value);
  s.suggest("phi0", rig.launch.angle_rad.value);
  s.suggest("tilt", rig.launch.floor_tilt_rad.value);
  s.suggest("g", rig.launch.gravity_m_s2.value);
  if (rig.reference_mu) s.suggest("mu", rig.reference_mu->value);
  if (rig.fit.law != Rig().fit.law) s.set_text(index_of(s.symbols, "law"), rig.fit.law);
}

Ladder<double> ladder_of(const Settings& s) {
  const auto or_zero = [&](std::string_view name) { return std::isnan(s[name]) ? 0.0 : s[name]; };
  const auto friction = [&](std::string_view mu, std::string_view mu_static) {
    return Friction<double>{static_cast<FrictionLaw>(static_cast<int>(s["law"])), s[mu],
                            std::isnan(s[mu_static]) ? s[mu] : s[mu_static], or_zero("sigma"),
                            or_zero("v_s")};
  };
  const auto rod_mass_kg = std::isnan(s["m_rod"]) ? std::nullopt : std::optional(s["m_rod"]);
  return {.body = {s["r1"], s["r2"], s["r"], s["L"], s["rho"], rod_mass_kg, s["m_nut"]},
          .floor = friction("mu1", "mu1_static"),
          .wall = friction("mu2", "mu2_static"),
          .angle_rad = s["phi0"],
          .floor_tilt_rad = s["tilt"],
          .gravity_m_s2 = s["g"],
          .push_rad_s = s["omega0"]};
}

void complete_friction(Settings& s) {
  for (const char* name : {"mu1", "mu2"}) s.suggest(name, s["mu"]);
  for (const char* name : {"mu1_static", "mu2_static"}) s.suggest(name, s["mu_static"]);
  const FrictionLaw implied = s.is_given("sigma") ? FrictionLaw::viscous
                              : s.is_given("v_s") ? FrictionLaw::stribeck
                                                  : FrictionLaw::coulomb;
  s.suggest("law", static_cast<int>(implied));
  const auto law = static_cast<FrictionLaw>(static_cast<int>(s["law"]));
  s.require(law != FrictionLaw::viscous || s.is_given("sigma"), "the viscous law has no sigma",
            "Set it, as in sigma=0.05");
  if (law == FrictionLaw::stribeck) {
    s.require(!std::isnan(s["mu1_static"]) || !std::isnan(s["mu2_static"]),
              "the Stribeck law has no static friction", "Set it, as in mu_static=0.25");
  } else {
    s.require(!(s["mu1_static"] < s["mu1"] || s["mu2_static"] < s["mu2"]),
              "the static friction is below the kinetic", "Raise it, or set a lower mu");
  }
  if (law != FrictionLaw::viscous) s.drop("sigma");
  if (law != FrictionLaw::stribeck) s.drop("v_s");
  s.drop("mu");
  s.drop("mu_static");
}

void complete(Settings& s) {
  complete_friction(s);
  s.require(s["r1"] + s["r2"] < s["L"], "the balls overlap", "Make L longer than r1 + r2");
  s.require(s["r1"] + s["L"] * std::cos(s["phi0"]) > s["r2"], "the upper ball starts in the floor",
            "Make phi0 smaller");
  s.require(s["r2"] + s["L"] * std::sin(s["phi0"]) >= s["r1"], "the lower ball starts in the wall",
            "Make phi0 larger");
  s.require(mass_properties(ladder_of(s).body).inertia_kg_m2 > 0.0, "the body has no inertia",
            "Give the rod or the balls a radius");
}

constexpr std::string_view kModeNames[] = {"wall",  "slide",        "rests",      "lands",
                                           "stops", "leaves_floor", "meets_wall", "jams"};

std::string_view name_of(LadderMode mode) { return kModeNames[static_cast<int>(mode)]; }

Outputs outputs_of(const LadderMotion<double>& motion, const Settings& s) {
  Outputs out{{"M", motion.mass().mass_kg},
              {"d1", motion.mass().centre_m},
              {"J", motion.mass().inertia_kg_m2},
              {"outcome", std::string(name_of(motion.outcome()))}};
  if (const auto limit = sticking_limit(stance_of(ladder_of(s)))) out["mu_limit"] = *limit;
  if (const auto detachment = motion.detachment()) {
    out["t_detach"] = detachment->time_s;
    out["xi_detach"] = detachment->xi_m;
    out["phi_detach"] = detachment->phi_rad;
  }
  if (motion.outcome() == LadderMode::rests) return out;
  out["t_end"] = motion.end().time_s;
  out["xi_end"] = motion.end().xi_m;
  const double probe_s = s["t_probe"];
  if (const auto reactions = std::isnan(probe_s) ? std::nullopt : motion.reactions(probe_s)) {
    out["xi_probe"] = motion.xi_m(probe_s);
    out["phi_probe"] = motion.phi_rad(probe_s);
    out["N1_probe"] = reactions->floor_n;
    out["N2_probe"] = reactions->wall_n;
  }
  return out;
}

Simulated simulate(const Settings& s) {
  const auto motion = std::make_shared<LadderMotion<double>>(ladder_of(s));
  Simulated run{.outputs = outputs_of(*motion, s), .end_s = motion->end().time_s};
  run.sample = [motion](double t) {
    const auto n = motion->reactions(t).value_or(LadderMotion<double>::Reactions{kUnset, kUnset});
    return Sample{name_of(motion->mode_at(t)),
                  {motion->phi_rad(t), motion->rate_rad_s(t), motion->xi_m(t), motion->speed_m_s(t),
                   n.floor_n, n.wall_n}};
  };
  if (const auto left = motion->detachment()) run.events.push_back({"detachment", left->time_s});
  if (motion->outcome() == LadderMode::lands) {
    run.events.push_back({"landing", run.end_s});
  } else if (motion->outcome() != LadderMode::rests) {
    run.breakdown = {std::string(name_of(motion->outcome())), run.end_s};
  }
  return run;
}

}  // namespace

ModelDefinition definition() {
  return {
      .name = "ladder",
      .title = "The sphere-groove ladder",
      .symbols = symbols(),
      .columns = {{"phi", "rad", "angle"},
                  {"omega", "rad/s", "angular speed"},
                  {"xi", "m", "position"},
                  {"v", "m/s", "speed"},
                  {"N1", "N", "reaction"},
                  {"N2", "N", "reaction"}},
      .outputs = {{"M", "kg", "mass"},
                  {"d1", "m", "centre of mass, from the lower ball"},
                  {"J", "kg m^2", "inertia about the centre of mass"},
                  {"outcome", "", "how it ends"},
                  {"t_detach", "s", "time of the detachment"},
                  {"xi_detach", "m", "lower ball's position then"},
                  {"phi_detach", "rad", "angle then"},
                  {"t_end", "s", "time of the end"},
                  {"xi_end", "m", "lower ball's position then"},
                  {"xi_probe", "m", "lower ball's position at t_probe"},
                  {"phi_probe", "rad", "angle at t_probe"},
                  {"N1_probe", "N", "floor's reaction at t_probe"},
                  {"N2_probe", "N", "wall's reaction at t_probe"},
                  {"mu_limit", "", "static friction from which the body rests"}},
      .charts = {{"angle",
                  "The rod's angle from the wall, and its rate.",
                  {{.y = {"phi"}}, {.y = {"omega"}}}},
                 {"reactions",
                  "The normal reactions of the floor (N₁) and the wall (N₂).",
                  {{.y = {"N1"}}, {.y = {"N2"}}}},
                 {"position",
                  "The lower ball's distance from the wall, and its speed.",
                  {{.y = {"xi"}}, {.y = {"v"}}}}},
      .take_rig = take_rig,
      .complete = complete,
      .simulate = simulate,
      .basins = {"phi0=5deg:85deg:81",
                 "mu=0:1:101",
                 {},
                 {"outcome", "t_detach", "t_end"},
                 {std::begin(kModeNames), std::end(kModeNames)}},
  };
}

}  // namespace slipfit::ladder_model
