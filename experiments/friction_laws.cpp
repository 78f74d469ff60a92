#include "experiments/friction_laws.h"

#include <algorithm>
#include <cmath>

namespace slipfit {
namespace {

constexpr const char* kLawNames[] = {"coulomb", "viscous", "stribeck"};

FrictionLaw stated_law(const Problem& problem) {
  return friction_of<double>(problem.settings, 0.0, kUnset).law;
}

std::vector<std::size_t> slots_of(const Problem& problem, FrictionLaw law) {
  if (law == FrictionLaw::viscous) return {problem.slot("sigma")};
  if (law == FrictionLaw::stribeck) return {problem.slot("mu_static"), problem.slot("v_s")};
  return {};
}

// Frees the slots that `law` needs, at values that leave the friction as it was, and fixes others.
void choose_law(const Problem& problem, std::vector<Parameter>& parameters, FrictionLaw law) {
  // Within a factor of three of 0.1 m/s. Without a prior, it is lost where mu_static nears mu.
  constexpr Prior kLogStribeckSpeed{-2.3, 1.1};
  // In s/m. Below it, any usual friction would turn negative within its fall.
  constexpr double kLowestSigma = -0.5;
  const bool is_stribeck = law == FrictionLaw::stribeck;
  parameters[problem.slot("law")].value = static_cast<int>(law);
  parameters[problem.slot("sigma")] = {.lower = kLowestSigma, .fixed = law != FrictionLaw::viscous};
  parameters[problem.slot("mu_static")] = {
      .value = is_stribeck ? parameters[problem.slot("mu")].value : kUnset,
      .lower = 0.0,
      .fixed = !is_stribeck};
  parameters[problem.slot("v_s")] = {
      .value = kLogStribeckSpeed.mean, .prior = kLogStribeckSpeed, .fixed = !is_stribeck};
}

// A second coefficient that is known no better than this is not worth having apart from mu.
bool is_lost(const Estimate& estimate, const LaunchFit& fit, std::size_t slot) {
  constexpr double kUsefulReach = 0.05;
  constexpr double kMostlyPrior = 0.7;
  const Parameter& parameter = fit.parameters()[slot];
  if (estimate.symbol == "v_s") return fit.covariance.u(slot) > kMostlyPrior * parameter.prior->u;
  return estimate.high95 - estimate.value > kUsefulReach;
}

}  // namespace

std::vector<Symbol> law_symbols() {
  return {{.name = "law",
           .meaning = "friction law",
           .choices = {std::begin(kLawNames), std::end(kLawNames)}},
          {"sigma", "s/m", "rise of viscous friction with speed", kUnset, -100, 100},
          {"v_s", "m/s", "speed at which Stribeck friction falls off", 0.1, 1e-4, 100}};
}

void take_friction(const Rig& rig, Settings& s) {
  if (rig.reference_mu) s.suggest("mu", rig.reference_mu->value);
  if (rig.fit.law != Rig().fit.law) s.set_text(index_of(s.symbols, "law"), rig.fit.law);
}

FrictionLaw complete_law(Settings& s, bool has_static_friction) {
  const FrictionLaw implied = s.is_given("sigma") ? FrictionLaw::viscous
                              : s.is_given("v_s") ? FrictionLaw::stribeck
                                                  : FrictionLaw::coulomb;
  s.suggest("law", static_cast<int>(implied));
  const auto law = static_cast<FrictionLaw>(static_cast<int>(s["law"]));
  s.require(law != FrictionLaw::viscous || s.is_given("sigma"), "the viscous law has no sigma",
            "Set it, as in sigma=0.05");
  s.require(law != FrictionLaw::stribeck || has_static_friction,
            "the Stribeck law has no static friction", "Set it, as in mu_static=0.25");
  if (law != FrictionLaw::viscous) s.drop("sigma");
  if (law != FrictionLaw::stribeck) s.drop("v_s");
  return law;
}

void configure_friction(Problem& problem, const SlidingWay& way) {
  for (const char* name : {"sigma", "mu_static", "v_s"}) {
    problem.settings.require(!problem.settings.is_given(name),
                             std::string(name) + " is fitted, and cannot be set",
                             "Leave it out, and choose the friction law with --law");
  }
  problem.slots[problem.slot("v_s")].is_logarithmic = true;
  choose_law(problem, problem.stated, stated_law(problem));
  for (const std::size_t slot : slots_of(problem, stated_law(problem))) {
    problem.measurands.push_back(measurand_of(problem, slot));
  }
  if (problem.headline().symbol != "mu") return;
  problem.reference = problem.rig.reference_mu;
  const double accepted = problem.rig.surface.unevenness.value;
  if (stated_law(problem) != FrictionLaw::coulomb || problem.rig.fit.separate_friction ||
      accepted == 0.0)
    return;

  problem.field.emplace(problem.slots.size(), way.start_m, way.range_m, way.has_second_contact,
                        accepted);
  std::ranges::copy(problem.field->parameters(), std::back_inserter(problem.stated));
  problem.slots.resize(problem.stated.size(), {.name = "unevenness", .role = Slot::Role::field});
  Measurand constant = problem.headline();
  constant.symbol = kConstantMu;
  constant.is_of_even_fit = true;
  problem.measurands.push_back(std::move(constant));
  problem.measurands.front().slot.reset();
  problem.measurands.front().formula = way.mean;
}

std::vector<Hypothesis> law_hypotheses(const Problem& problem) {
  std::vector<Hypothesis> hypotheses;
  for (const FrictionLaw law :
       {FrictionLaw::coulomb, FrictionLaw::viscous, FrictionLaw::stribeck}) {
    hypotheses.push_back({.name = kLawNames[static_cast<int>(law)],
                          .kind = Hypothesis::Kind::law,
                          .slots = slots_of(problem, law),
                          .prior_penalty = law == FrictionLaw::viscous ? 2.0 : 0.0,
                          .is_stated_law = law == stated_law(problem),
                          .prepare = [&problem, law](std::vector<Parameter>& parameters) {
                            choose_law(problem, parameters, law);
                          }});
  }
  // Friction that is lowest at rest is not Stribeck's, but imitates some other fault.
  hypotheses.back().plausibility = [&problem](const LaunchFit& fit) {
    return fit.value(problem.slot("mu_static")) < fit.value(problem.slot("mu"))
               ? Hypothesis::Plausibility::unphysical
               : Hypothesis::Plausibility::plausible;
  };
  return hypotheses;
}

void conclude_friction(Analysis& analysis, const Problem& problem, const LaunchFit& fit) {
  constexpr const char* kMeanings[] = {"friction coefficient", "friction at low speed",
                                       "friction at high speed"};
  const auto law = static_cast<int>(stated_law(problem));
  analysis.law = kLawNames[law];
  auto& meanings = analysis.vocabulary.meanings;
  meanings.emplace("mu", problem.field ? "mean friction coefficient" : kMeanings[law]);
  meanings.emplace(kConstantMu, "one constant coefficient, fitted instead");
  meanings.emplace("unevenness", "RMS variation along the way, as a share of the mean");
  for (const Measurand& measurand : problem.measurands) {
    const auto estimate =
        std::ranges::find(analysis.parameters, measurand.symbol, &Estimate::symbol);
    if (!measurand.slot || problem.slots[*measurand.slot].role != Slot::Role::fixed ||
        estimate == analysis.parameters.end() || !is_lost(*estimate, fit, *measurand.slot)) {
      continue;
    }
    analysis.findings.push_back(
        {.kind = FindingKind::inseparable,
         .figures = {{"correlation",
                      fit.covariance.correlation(problem.slot("mu"), *measurand.slot)}},
         .subject = "mu, " + measurand.symbol});
  }
}

}  // namespace slipfit
