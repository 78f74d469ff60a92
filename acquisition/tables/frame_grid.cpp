#include "acquisition/tables/frame_grid.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "acquisition/tables/series.h"
#include "base/statistics.h"

namespace slipfit {
namespace {

constexpr double kNtsc = 1000.0 / 1001.0;
constexpr double kVideoRateHz = 60.0;  // Most slow-motion modes run at a multiple of it.

// The band that the times fill about a grid of the given step.
struct Band {
  double middle = 0.0;
  double width = 0.0;
};

Band band_of(const std::vector<double>& times, const std::vector<double>& index, double step) {
  double least = std::numeric_limits<double>::infinity();
  double most = -least;
  for (std::size_t i = 0; i < times.size(); ++i) {
    least = std::min(least, times[i] - index[i] * step);
    most = std::max(most, times[i] - index[i] * step);
  }
  return {(least + most) / 2, most - least};
}

// Rounding errors are bounded, so the narrowest band beats least squares. Its width is convex.
double narrowest_step(const std::vector<double>& times, const std::vector<double>& index,
                      double rounding) {
  constexpr int kRounds = 40;
  const double frames = index.back() - index.front();
  double low = (times.back() - times.front() - rounding) / frames;
  double high = (times.back() - times.front() + rounding) / frames;
  for (int round = 0; round < kRounds; ++round) {
    const double a = std::lerp(low, high, 1.0 / 3);
    const double b = std::lerp(low, high, 2.0 / 3);
    if (band_of(times, index, a).width < band_of(times, index, b).width) {
      high = b;
    } else {
      low = a;
    }
  }
  return (low + high) / 2;
}

// Counts frames from row to row, and refines the step as the count grows.
std::vector<double> count_frames(const std::vector<double>& times, double step) {
  constexpr double kFramesToTrust = 8.0;
  std::vector<double> index = {0.0};
  for (std::size_t i = 1; i < times.size(); ++i) {
    index.push_back(index.back() + std::max(1.0, std::round((times[i] - times[i - 1]) / step)));
    if (index.back() >= kFramesToTrust) step = (times[i] - times[0]) / index.back();
  }
  return index;
}

std::vector<double> count_at_rate(const std::vector<double>& times, double rate_hz) {
  std::vector<double> index = {0.0};
  for (const double step : steps_of(times))
    index.push_back(index.back() + std::max(1.0, std::round(step * rate_hz)));
  const double stride = common_step(index);
  for (double& frame : index) frame /= stride;
  return index;
}

double mean_of_shortest(const std::vector<double>& steps, double rounding) {
  const double shortest = std::ranges::min(steps);
  double sum = 0.0;
  double count = 0.0;
  for (const double step : steps) {
    if (step > shortest + 1.5 * rounding) continue;
    sum += step;
    ++count;
  }
  return sum / count;
}

std::vector<double> consecutive(std::size_t count) {
  std::vector<double> index(count);
  std::iota(index.begin(), index.end(), 0.0);
  return index;
}

// Rows may be missing, or picked by hand so that even the nearest two are several frames apart.
std::optional<FrameGrid> grid_with_gaps(const std::vector<double>& times, double rounding,
                                        std::optional<double> likely_rate_hz) {
  constexpr int kMaxFramesInShortestStep = 6;
  // Finer grids have aliases: in whole milliseconds, 480 frames/s looks like 520.
  constexpr double kFinestStepPerRounding = 2.0;
  const double shortest = mean_of_shortest(steps_of(times), rounding);
  for (int frames = 1; frames <= kMaxFramesInShortestStep; ++frames) {
    const double step = shortest / frames;
    if (step < kFinestStepPerRounding * rounding) break;
    auto grid = fit_grid(times, count_frames(times, step), rounding, likely_rate_hz);
    if (grid && kFinestStepPerRounding * rounding * grid->rate_hz <= 1.0) return grid;
  }
  return std::nullopt;
}

std::optional<FrameGrid> grid_within(const std::vector<double>& times_s, double rounding_s,
                                     std::optional<double> likely_rate_hz) {
  constexpr double kMaxSteps = 0.9;
  constexpr double kSameRate = 1e-6;
  const auto fit = [&](std::vector<double> index, double rounding) {
    return fit_grid(times_s, std::move(index), rounding, likely_rate_hz);
  };
  const std::vector<double> steps = steps_of(times_s);
  const std::vector<double> every_row = consecutive(times_s.size());
  if (std::ranges::min(steps) <= 0.0) return fit(every_row, rounding_s);

  // At 500 frames/s nothing was rounded, and a missing row must not pass for rounding.
  const double tick = common_step(times_s);
  if (quantile_of(steps, kMaxSteps) < 1.5 * tick) {
    const std::optional<FrameGrid> grid = fit(every_row, rounding_s);
    const bool is_likely =
        grid && std::abs(grid->rate_hz * tick - 1) > kSameRate &&
        (grid->rate_hz == likely_rate_hz || std::fmod(grid->rate_hz, kVideoRateHz) == 0.0);
    return is_likely ? grid : fit(count_at_rate(times_s, 1.0 / tick), rounding_s);
  }
  if (auto grid = fit(every_row, rounding_s)) return grid;
  std::optional<FrameGrid> grid = grid_with_gaps(times_s, rounding_s, likely_rate_hz);
  for (const double rate_hz : {likely_rate_hz.value_or(kVideoRateHz), 2 * kVideoRateHz,
                               4 * kVideoRateHz, 8 * kVideoRateHz}) {
    if (!grid && rate_hz * rounding_s < 0.5)
      grid = fit(count_at_rate(times_s, rate_hz), rounding_s);
  }
  // A container's clock, such as QuickTime's 1/600 s, rounds the times before they are printed.
  if (grid && std::ranges::min(steps_of(grid->index)) > 1.0) {
    if (auto coarser = fit(every_row, rounding_s + 1.0 / grid->rate_hz)) return coarser;
  }
  return grid;
}

}  // namespace

std::optional<FrameGrid> fit_grid(const std::vector<double>& times_s, std::vector<double> index,
                                  double rounding_s, std::optional<double> likely_rate_hz) {
  // Kinovea keeps times as 32-bit floats, whatever digits it prints.
  const double largest = std::max(std::abs(times_s.front()), std::abs(times_s.back()));
  const double span_s = times_s.back() - times_s.front();
  const double noise = std::min(largest * std::numeric_limits<float>::epsilon(), span_s * 1e-4);
  const double allowed = rounding_s * 1.001 + noise;
  // Steps of exactly 6 ms were not rounded, and must not be bent to 167 frames/s.
  const double mean_step_s = span_s / (index.back() - index.front());
  const bool is_exact = band_of(times_s, index, mean_step_s).width <= noise;
  const double best_hz = 1.0 / (is_exact ? mean_step_s : narrowest_step(times_s, index, allowed));
  if (!(best_hz > 0.0) || !std::isfinite(best_hz)) return std::nullopt;
  std::vector<double> rates;
  if (likely_rate_hz)
    rates.push_back(*likely_rate_hz / std::max(1.0, std::round(*likely_rate_hz / best_hz)));
  const double tens = 10 * std::round(best_hz / 10);
  for (const double usual_hz :
       {tens, tens * kNtsc, std::round(best_hz), std::round(best_hz) * kNtsc}) {
    if (!is_exact || std::abs(usual_hz / best_hz - 1) * span_s <= noise) rates.push_back(usual_hz);
  }
  rates.push_back(best_hz);
  for (const double rate_hz : rates) {
    if (rate_hz <= 0.0) continue;
    const Band band = band_of(times_s, index, 1.0 / rate_hz);
    if (band.width <= allowed) return FrameGrid{rate_hz, band.middle, std::move(index)};
  }
  return std::nullopt;
}

// Times that a spreadsheet has computed from rounded ones, or that a camera's clock has jittered,
// stray further than their last digit says.
std::optional<FrameGrid> find_grid(const std::vector<double>& times_s, double rounding_s,
                                   std::optional<double> likely_rate_hz) {
  constexpr double kWider = 4.0;
  constexpr int kMaxWidenings = 5;
  constexpr double kWidestPerStep = 0.1;
  std::optional<FrameGrid> grid = grid_within(times_s, rounding_s, likely_rate_hz);
  double stray_s =
      kWidestPerStep * std::ranges::min(steps_of(times_s)) / std::pow(kWider, kMaxWidenings);
  for (int i = 0; i < kMaxWidenings && !grid; ++i) {
    stray_s *= kWider;
    if (stray_s > rounding_s)
      grid = fit_grid(times_s, count_frames(times_s, mean_of_shortest(steps_of(times_s), stray_s)),
                      stray_s, likely_rate_hz);
  }
  return grid;
}

}  // namespace slipfit
