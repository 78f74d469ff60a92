// Puts timestamps back on the uniform grid of exposures that they were rounded from.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace slipfit {

struct TimeGrid {
  std::vector<std::int64_t> ticks;  // From 0, rising; a dropped frame skips one.
  double rate_hz = 0.0;             // 0 if the stamps do not advance.
  double rate_u_hz = 0.0;           // From rounding to a unit that the format fixes, as GIF does.
  bool uniform = true;              // False if no one rate fits the whole of them.
};

// `stamps` do not fall, and count in units of `unit_s`.
[[nodiscard]] TimeGrid fit_time_grid(std::span<const std::int64_t> stamps, double unit_s,
                                     bool unit_is_fixed = false);

}  // namespace slipfit
