// Sine and cosine for the pendulums, whose basins spend two thirds of their time in the library's.
// These have no branches and can be inlined. Their error is below 1e-15 for angles up to 1e7.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace slipfit {

// sin(x + shift pi), for a shift of 0 or 1/2.
inline double shifted_sine(double x, double shift) {
  // Adding this rounds to a whole number, which is then in the lowest bits.
  constexpr double kRounder = 0x1.8p52;
  // pi in two parts, the first so short that its multiples are exact (Cody and Waite).
  constexpr double kPiHigh = 0x1.921fb54p1;
  constexpr double kPiLow = 0x1.10b4611a62633p-29;
  const double rounded = (x * std::numbers::inv_pi + shift) + kRounder;
  const double half_turns = (rounded - kRounder) - shift;
  const double y = (x - half_turns * kPiHigh) - half_turns * kPiLow;

  // Taylor's series to y^19, in Estrin's order, which lets the products run side by side.
  const double y2 = y * y;
  const double y4 = y2 * y2;
  const double y8 = y4 * y4;
  const auto pair = [y2](double factorial, double next) { return y2 * (1 / next) - 1 / factorial; };
  const double low = pair(6.0, 120.0) + y4 * pair(5040.0, 362880.0);
  const double high = pair(39916800.0, 6227020800.0) +
                      y4 * pair(1307674368000.0, 355687428096000.0) -
                      y8 * (1 / 121645100408832000.0);
  const double value = y + y * y2 * (low + y8 * high);
  const std::uint64_t sign_if_odd = std::bit_cast<std::uint64_t>(rounded) << 63U;
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) ^ sign_if_odd);
}

inline double sine(double x) { return shifted_sine(x, 0.0); }
inline double cosine(double x) { return shifted_sine(x, 0.5); }

template <typename Dual>
Dual sine(const Dual& x) {
  return sin(x);
}
template <typename Dual>
Dual cosine(const Dual& x) {
  return cos(x);
}

}  // namespace slipfit
