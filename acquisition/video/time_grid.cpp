#include "acquisition/video/time_grid.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace slipfit {
namespace {

// Times are counted from the first, in the coarsest step that all of them are multiples of: that
// is the clock that they were rounded to, even if the file was rewritten with a finer one since.
struct Clock {
  std::vector<double> times;
  double step_s = 0.0;
  double fixed_hz = 0.0;  // Where the format allows no other clock.
};

Clock coarsest_clock(std::span<const std::int64_t> stamps, double unit_s) {
  const auto since_first = [&](std::int64_t stamp) {
    return static_cast<std::uint64_t>(stamp) - static_cast<std::uint64_t>(stamps.front());
  };
  std::uint64_t step = 0;
  for (const std::int64_t stamp : stamps) step = std::gcd(step, since_first(stamp));
  Clock clock{.step_s = static_cast<double>(step) * unit_s};
  if (step == 0) return clock;
  for (const std::int64_t stamp : stamps) {
    clock.times.push_back(static_cast<double>(since_first(stamp)) / static_cast<double>(step));
  }
  return clock;
}

// Intervals of one step with some of two are either dropped frames, or a rate such as 960 frames/s
// on a clock of 1 ms. Only Matroska's, QuickTime's and GIF's clocks are unrelated to the rate, and
// rounding spaces the long intervals evenly.
bool long_intervals_are_rounding(const std::vector<double>& intervals, const Clock& clock) {
  const double clock_hz = std::round(1.0 / clock.step_s);
  if (clock_hz != 1000.0 && clock_hz != 600.0 && clock_hz != clock.fixed_hz) return false;
  std::vector<std::size_t> spacings;
  for (std::size_t i = 0, last = 0; i < intervals.size(); ++i) {
    if (intervals[i] != 2.0) continue;
    if (last > 0) spacings.push_back(i + 1 - last);
    last = i + 1;
  }
  if (spacings.size() < 2) return false;
  std::ranges::sort(spacings);
  const std::size_t tenth = spacings.size() / 10;  // True drops disturb a few.
  return spacings[spacings.size() - 1 - tenth] - spacings[tenth] <= 1;
}

// The mean of the intervals that hold no drop. It starts from a low quantile, since drops only
// lengthen intervals.
double typical_period(const Clock& clock) {
  std::vector<double> intervals(clock.times.size());
  std::adjacent_difference(clock.times.begin(), clock.times.end(), intervals.begin());
  std::erase(intervals, 0.0);
  std::vector<double> sorted = intervals;
  const auto low = sorted.begin() + std::ssize(sorted) / 5;
  std::ranges::nth_element(sorted, low);
  double period = *low;
  if (period == 1.0 && !long_intervals_are_rounding(intervals, clock)) return 1.0;
  constexpr double kJitter = 0.4;  // Of a period: more would take in single drops.
  for (int round = 0; round < 3; ++round) {
    double sum = 0.0;
    double count = 0.0;
    for (const double interval : intervals) {
      if (std::abs(interval - period) > std::max(1.0, kJitter * period)) continue;
      sum += interval;
      count += 1.0;
    }
    if (count > 0.0) period = sum / count;
  }
  return period;
}

// A drop delays all later frames, whereas a stamp that is merely late is followed by a punctual
// one. A running median of the delay keeps the first and removes the second.
std::vector<std::int64_t> place_on_grid(const std::vector<double>& times, double period) {
  const auto count = std::ssize(times);
  const auto steady_delay = [&](std::ptrdiff_t frame) {
    std::array<double, 5> delays{};
    for (std::ptrdiff_t i = 0; i < 5; ++i) {
      const std::ptrdiff_t near = std::clamp<std::ptrdiff_t>(frame + i - 2, 0, count - 1);
      delays[i] = times[near] / period - static_cast<double>(near);
    }
    std::ranges::nth_element(delays, delays.begin() + 2);
    return delays[2];
  };
  constexpr double kLongestGap = 1e9;  // Keeps the sum within 64 bits.
  std::vector<std::int64_t> ticks(count);
  for (std::ptrdiff_t i = 1; i < count; ++i) {
    const double excess = times[i] - times[i - 1] - period;
    const bool beyond_rounding = excess >= std::max(1.0, 0.5 * period);
    const double missing = beyond_rounding ? steady_delay(i) - steady_delay(i - 1) : 0.0;
    ticks[i] = ticks[i - 1] + 1 + std::llround(std::clamp(missing, 0.0, kLongestGap));
  }
  return ticks;
}

// Least squares, with a new intercept after each gap: a recorder that stalls need not resume in
// phase.
double fitted_period(const std::vector<double>& times, const std::vector<std::int64_t>& ticks,
                     double otherwise) {
  double covariance = 0.0;
  double variance = 0.0;
  for (std::size_t first = 0, end = 1; first < times.size(); first = end++) {
    while (end < times.size() && ticks[end] == ticks[end - 1] + 1) ++end;
    for (std::size_t i = first; i < end; ++i) {
      const double from_middle =
          static_cast<double>(i) - 0.5 * static_cast<double>(first + end - 1);
      covariance += from_middle * (times[i] - times[first]);
      variance += from_middle * from_middle;
    }
  }
  return covariance > 0.0 ? covariance / variance : otherwise;
}

// The width of the band about a line of this slope that holds all times. Rounding alone keeps it
// within one step.
double spread(const std::vector<double>& times, const std::vector<std::int64_t>& ticks,
              double period) {
  double low = 0.0;
  double high = 0.0;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const double residual = times[i] - period * static_cast<double>(ticks[i]);
    low = std::min(low, residual);
    high = std::max(high, residual);
  }
  return high - low;
}

// A whole number of frames a second, or that over 1.001, if rounding it gives these very times.
double customary_rate(const Clock& clock, const std::vector<std::int64_t>& ticks, double period) {
  const double rate_hz = 1.0 / (period * clock.step_s);
  double best_hz = rate_hz;
  // Times that are exact leave no choice.
  double narrowest = (period == 1.0 ? 0.0 : 1.0) + 1e-6;
  for (const double candidate : {std::round(rate_hz), std::round(rate_hz * 1.001) / 1.001}) {
    if (candidate <= 0.0) continue;
    const double width = spread(clock.times, ticks, 1.0 / (candidate * clock.step_s));
    if (width >= narrowest) continue;
    narrowest = width;
    best_hz = candidate;
  }
  return best_hz;
}

// Over short stretches jitter averages out, and a change of rate does not.
bool keeps_its_rate(const std::vector<double>& times, const std::vector<std::int64_t>& ticks,
                    double period) {
  constexpr std::size_t kStretch = 24;
  constexpr double kTolerance = 0.04;
  std::size_t stretches = 0;
  std::size_t astray = 0;
  for (std::size_t i = kStretch; i < times.size(); ++i, ++stretches) {
    const double expected = period * static_cast<double>(ticks[i] - ticks[i - kStretch]);
    if (std::abs(times[i] - times[i - kStretch] - expected) > 1.0 + kTolerance * expected) ++astray;
  }
  return astray * 10 <= stretches;
}

}  // namespace

TimeGrid fit_time_grid(std::span<const std::int64_t> stamps, double unit_s, bool unit_is_fixed) {
  TimeGrid grid;
  Clock clock = coarsest_clock(stamps, unit_s);
  if (unit_is_fixed) clock.fixed_hz = std::round(1.0 / unit_s);
  if (clock.times.empty() || !(clock.step_s > 0.0)) {
    grid.ticks.resize(stamps.size());
    std::iota(grid.ticks.begin(), grid.ticks.end(), 0);
    return grid;
  }
  const double rough_period = typical_period(clock);
  grid.ticks = place_on_grid(clock.times, rough_period);
  const double period = fitted_period(clock.times, grid.ticks, rough_period);
  grid.rate_hz = customary_rate(clock, grid.ticks, period);
  if (unit_is_fixed) {
    // Equal intervals may each be rounded the same way, as 1/30 s is to 0.03 s. Where they vary,
    // it is the times that were rounded, and the error is shared by the whole length.
    const double rounded_s = (period == 1.0 ? 1.0 : clock.times.back()) * clock.step_s;
    grid.rate_u_hz = grid.rate_hz * unit_s / std::sqrt(12.0) / rounded_s;
  }
  grid.uniform = keeps_its_rate(clock.times, grid.ticks, period);
  return grid;
}

}  // namespace slipfit
