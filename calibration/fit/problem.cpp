#include "calibration/fit/problem.h"

#include <algorithm>
#include <cmath>

#include "calibration/inference/estimate.h"
#include "calibration/solver/autodiff.h"

namespace slipfit {

Settings Problem::settings_at(std::span<const Parameter> parameters) const {
  std::vector<double> numbers;
  for (const Parameter& p : parameters.subspan(Instrument::count)) numbers.push_back(p.value);
  Settings result = settings;
  static_cast<Values<double>&>(result) = symbols_from<double>(numbers);
  return result;
}

Linearised linearised(const Problem& problem, const Measurand& measurand,
                      std::span<const Parameter> parameters) {
  Linearised result{kUnset, Eigen::VectorXd::Zero(std::ssize(parameters))};
  if (measurand.slot) {
    result.value = parameters[*measurand.slot].value;
    result.gradient[static_cast<Eigen::Index>(*measurand.slot)] = 1.0;
    return result;
  }
  const auto formula = [&](std::span<const Dual> numbers, std::vector<Dual>& values) {
    return measurand.formula(problem.symbols_from(numbers), values.emplace_back());
  };
  Eigen::VectorXd value;
  Eigen::MatrixXd gradient;
  if (differentiate<kDualStride>(formula, parameters.subspan(Instrument::count), value, gradient)) {
    result.value = value[0];
    result.gradient.tail(gradient.cols()) = gradient.row(0);
  }
  return result;
}

Measurand measurand_of(const Problem& problem, std::size_t slot) {
  const Slot& about = problem.slots[slot];
  Measurand measurand{about.name, about.unit, slot};
  measurand.is_logarithmic = about.is_logarithmic;
  if (slot >= Instrument::count) {
    const Symbol& symbol = problem.settings.symbols[slot - Instrument::count];
    measurand.least = symbol.least;
    measurand.most = symbol.most;
  }
  return measurand;
}

Estimate estimate_of(const Measurand& measurand, double value, double u,
                     double degrees_of_freedom) {
  if (!measurand.is_logarithmic) u = std::min(u, measurand.most - measurand.least);
  Estimate estimate = make_estimate(measurand.symbol, measurand.unit, value, u, degrees_of_freedom);
  if (measurand.is_logarithmic) {
    for (double* end : {&estimate.value, &estimate.low95, &estimate.high95}) *end = std::exp(*end);
    estimate.u *= estimate.value;
    return estimate;
  }
  estimate = bounded_below(std::move(estimate), measurand.least);
  estimate.high95 = std::min(estimate.high95, measurand.most);
  return estimate;
}

BudgetLine describe_input(const Problem& problem, std::size_t slot) {
  const Slot& about = problem.slots[slot];
  const Parameter& stated = problem.stated[slot];
  BudgetLine line{.input = about.name,
                  .unit = about.unit,
                  .u = stated.prior ? about.factor * stated.prior->u : 0.0,
                  .u_is_default = about.u_is_default,
                  .belongs_to_rig = about.scope != Slot::Scope::launch};
  // The others are measured anew in each recording, and have no value that two results share.
  if (about.scope == Slot::Scope::rig || about.scope == Slot::Scope::camera) {
    line.value = about.factor * stated.value;
  }
  return line;
}

void set_input(Problem& problem, std::size_t slot, const Uncertain& stated, Slot::Scope scope) {
  Parameter& parameter = problem.stated[slot];
  parameter.value = stated.value;
  parameter.fixed = !(stated.u > 0.0);
  parameter.prior.reset();
  if (!parameter.fixed) parameter.prior = Prior{stated.value, stated.u};
  problem.slots[slot].role = Slot::Role::input;
  problem.slots[slot].scope = scope;
  problem.slots[slot].u_is_default = stated.u_is_default;
}

double size_of(const Symbol& symbol, double value) {
  if (symbol.least > 0.0) return value;
  // One that can be zero takes its scale from its default.
  const double usual = std::abs(symbol.default_value);
  return std::max(std::abs(value), usual > 0.0 ? usual / 4.0 : 1.0);
}

}  // namespace slipfit
