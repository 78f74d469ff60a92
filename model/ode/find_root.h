#pragma once

#include <algorithm>
#include <cmath>

namespace slipfit {

struct RootBound {
  double x = 0.0;
  double f = 0.0;
};

// Where `f` falls through zero between `above` (f > 0) and `below` (f <= 0). The result is on the
// side where f <= 0, and is exact relative to its own size, so that a bounce a billion times
// shorter than the step is still resolved. Chandrupatla's method: inverse quadratic interpolation
// where that is safe, and bisection elsewhere.
template <typename Function>
double find_root(const Function& f, RootBound above, RootBound below) {
  constexpr double kRelativeTolerance = 1e-13;
  constexpr int kMaxIterations = 200;
  RootBound newest = below;
  RootBound opposite = above;
  double share = newest.f / (newest.f - opposite.f);
  for (int i = 0; i < kMaxIterations && newest.f != 0.0; ++i) {
    const double least_share = kRelativeTolerance *
                               std::max(std::abs(newest.x), std::abs(opposite.x)) /
                               std::abs(opposite.x - newest.x);
    if (!(least_share < 0.5)) break;
    const double x =
        newest.x + std::clamp(share, least_share, 1.0 - least_share) * (opposite.x - newest.x);
    const RootBound next{x, f(x)};
    RootBound dropped = newest;
    if ((next.f > 0.0) != (newest.f > 0.0)) {
      dropped = opposite;
      opposite = newest;
    }
    newest = next;

    const auto& [a, fa] = newest;
    const auto& [b, fb] = opposite;
    const auto& [c, fc] = dropped;
    const double xi = (a - b) / (c - b);
    const double phi = (fa - fb) / (fc - fb);
    const bool monotonic = phi * phi < xi && (1.0 - phi) * (1.0 - phi) < 1.0 - xi;
    share = monotonic ? fa / (fb - fa) * fc / (fb - fc) +
                            (c - a) / (b - a) * fa / (fc - fa) * fb / (fc - fb)
                      : 0.5;
  }
  return newest.f <= 0.0 ? newest.x : opposite.x;
}

}  // namespace slipfit
