#pragma once

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <cstdint>

namespace slipfit {

struct RootBound {
  double x = 0.0;
  double f = 0.0;
};

// Where `f` falls through zero between `above` (f > 0) and a later `below` (f <= 0). The result is
// on the side where f <= 0, and is exact relative to its own size, so that a bounce a billion times
// shorter than the step is still resolved.
template <typename Function>
double find_root(const Function& f, RootBound above, RootBound below) {
  if (!(above.x < below.x && above.f > 0.0 && below.f < 0.0)) return below.x;
  const auto is_narrow = [](double a, double b) {
    constexpr double kRelativeTolerance = 2e-13;
    return b - a <= kRelativeTolerance * std::max(std::abs(a), std::abs(b));
  };
  std::uintmax_t max_evaluations = 200;
  return boost::math::tools::toms748_solve(f, above.x, below.x, above.f, below.f, is_narrow,
                                           max_evaluations)
      .second;
}

}  // namespace slipfit
