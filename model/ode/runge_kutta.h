// One step of a smooth flow, with its error and its interpolant.
#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <utility>

#include "model/ode/dop853_tableau.h"
#include "model/ode/scalar.h"

namespace slipfit {

// The state within a step, as a polynomial in the share of the step that has passed.
template <typename State>
struct Interpolant {
  using T = typename State::value_type;
  std::array<State, 8> terms;

  template <typename Share>
  [[gnu::flatten]] T at(const Share& share, std::size_t i) const {
    const Share rest = 1.0 - share;
    T sum = terms[7][i];
    for (std::size_t k = 6; k > 0; k -= 2) {
      sum = terms[k - 1][i] + rest * (terms[k][i] + share * sum);
    }
    return terms[0][i] + share * sum;
  }

  template <typename Share>
  State at(const Share& share) const {
    State state;
    for (std::size_t i = 0; i < state.size(); ++i) state[i] = at(share, i);
    return state;
  }
};

template <typename State>
class RungeKuttaStep {
 public:
  // `flow(elapsed_s, state)` is the state's rate of change, and `slope` its value at `start`.
  template <typename Flow>
  void take(const Flow& flow, const State& start, const State& slope, double length_s) {
    start_ = start;
    length_s_ = length_s;
    slopes_[0] = slope;
    if constexpr (std::same_as<typename State::value_type, double>) {
      take_unrolled(flow, std::make_integer_sequence<int, dop853::kEndStage>());
    } else {
      for (int stage = 1; stage <= dop853::kEndStage; ++stage) end_ = evaluate(flow, stage);
    }
  }

  const State& end() const { return end_; }
  const State& end_slope() const { return slopes_[dop853::kEndStage]; }

  // The error of the values, in units of `tolerance`. Derivatives have no say, so a dual number
  // takes the same steps as a double. The tolerance is absolute, since an unwrapped angle needs no
  // fewer decimals for being large.
  double error(double tolerance) const {
    double fifth = 0.0;
    double third = 0.0;
    for (std::size_t i = 0; i < start_.size(); ++i) {
      double error5 = 0.0;
      double error3 = 0.0;
      for (int stage = 0; stage < dop853::kEndStage; ++stage) {
        error5 += dop853::kError5[stage] * value_of(slopes_[stage][i]);
        error3 += dop853::kError3[stage] * value_of(slopes_[stage][i]);
      }
      fifth += error5 * error5;
      third += error3 * error3;
    }
    if (fifth == 0.0) return 0.0;
    // Together the two estimates shrink as the 8th power of the step.
    return length_s_ * fifth / (std::sqrt(fifth + 0.01 * third) * tolerance);
  }

  // Costs three more evaluations of the flow.
  template <typename Flow>
  Interpolant<State> interpolant(const Flow& flow) {
    for (int stage = dop853::kEndStage + 1; stage < dop853::kStages; ++stage) evaluate(flow, stage);
    Interpolant<State> result;
    auto& terms = result.terms;
    terms[0] = start_;
    for (std::size_t i = 0; i < start_.size(); ++i) {
      terms[1][i] = end_[i] - start_[i];
      terms[2][i] = length_s_ * slopes_[0][i] - terms[1][i];
      terms[3][i] = terms[1][i] - length_s_ * end_slope()[i] - terms[2][i];
    }
    for (std::size_t k = 0; k < 4; ++k) {
      terms[4 + k] = advanced(State{}, dop853::kInterpolant[k], dop853::kStages);
    }
    return result;
  }

 private:
  // With the weights known to the compiler, a step of doubles is a third faster. For dual numbers
  // it would only make the code long.
  template <typename Flow, int... kEarlier>
  [[gnu::flatten]] void take_unrolled(const Flow& flow, std::integer_sequence<int, kEarlier...>) {
    ((end_ = evaluate(flow, kEarlier + 1)), ...);
  }

  [[gnu::flatten]] State advanced(State state, const double* weights, int stages) const {
#pragma GCC unroll 16
    for (int stage = 0; stage < stages; ++stage) {
      if (weights[stage] == 0.0) continue;
      const double weight_s = weights[stage] * length_s_;
      for (std::size_t i = 0; i < state.size(); ++i) state[i] += weight_s * slopes_[stage][i];
    }
    return state;
  }

  // Without inlining, a dual number spends more time in calls than in arithmetic.
  template <typename Flow>
  [[gnu::flatten]] State evaluate(const Flow& flow, int stage) {
    const State state = advanced(start_, dop853::kWeights[stage], stage);
    slopes_[stage] = flow(dop853::kNodes[stage] * length_s_, state);
    return state;
  }

  State start_{};
  State end_{};
  double length_s_ = 0.0;
  std::array<State, dop853::kStages> slopes_{};
};

}  // namespace slipfit
