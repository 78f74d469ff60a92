// The choice of a friction law, for the experiments whose symbols include mu, law, sigma, mu_static
// and v_s.
#pragma once

#include <vector>

#include "calibration/validation/hypothesis.h"
#include "experiments/experiment.h"
#include "model/contact/friction.h"

namespace slipfit {

// law, sigma and v_s.
[[nodiscard]] std::vector<Symbol> law_symbols();

template <typename T>
[[nodiscard]] T or_else(const T& value, const T& otherwise) {
  return std::isnan(value_of(value)) ? otherwise : value;
}

// With these coefficients, of which the static one may be unset.
template <typename T>
[[nodiscard]] Friction<T> friction_of(const Values<T>& s, const T& mu, const T& mu_static) {
  return {static_cast<FrictionLaw>(static_cast<int>(or_else(value_of(s["law"]), 0.0))), mu,
          or_else(mu_static, mu), or_else(s["sigma"], T(0.0)), or_else(s["v_s"], T(1.0))};
}

// Takes the rig's law, and its reference as mu.
void take_friction(const Rig& rig, Settings& s);

// For a simulation: settles the law from the symbols that are set, and drops those of other laws.
// Throws InputError if it lacks one.
FrictionLaw complete_law(Settings& s, bool has_static_friction);

// Where the body slides, in the terms of its first channel, and what its mean friction is.
struct SlidingWay {
  double start_m = 0.0;
  double range_m = 0.0;
  bool has_second_contact = false;
  decltype(Measurand::formula) mean;
};

// For a fit: frees what the rig's law needs, adds it to the measurands, and sets the reference.
// With Coulomb's law and one coefficient, friction may vary along the way, and mu is its mean.
void configure_friction(Problem& problem, const SlidingWay& way);

// Each of the three laws. `problem` must outlive them.
[[nodiscard]] std::vector<Hypothesis> law_hypotheses(const Problem& problem);

// Names the law, and the parameters that the data cannot tell from mu.
void conclude_friction(Analysis& analysis, const Problem& problem, const LaunchFit& fit);

}  // namespace slipfit
