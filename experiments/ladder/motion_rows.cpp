#include "experiments/ladder/motion_rows.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/statistics.h"

namespace slipfit::ladder {
namespace {

// Past this many points, errors that do not average out limit the fit, and more only cost time.
constexpr std::size_t kMaxSamples = 2000;
// Shares of the rig's travel.
constexpr double kMinMotion = 0.02;
constexpr double kStandstill = 0.01;

// Cuts `samples` to the stretch in which the ball advances, and some of the rest before it.
void crop_to_motion(std::vector<Reading>& samples, const Problem& problem) {
  const double travel_m = problem.scales[0].range;
  // The first value is passed over, since no filter can mend it.
  const std::vector<double> smooth = median_filtered(samples);
  const auto first_above = [&](double level_m) {
    const auto is_above = [&](double x) { return x >= level_m; };
    return std::find_if(smooth.begin() + 1, smooth.end(), is_above) - smooth.begin();
  };
  const double rest_m = smooth[1];
  const double reach_m = *std::max_element(smooth.begin() + 1, smooth.end()) - rest_m;
  if (reach_m < kMinMotion * travel_m) return samples.clear();

  // A body near sticking creeps unseen for a few times as long as its visible fall takes.
  constexpr double kEarly = 0.05;
  constexpr double kLate = 0.8;
  constexpr double kFallsOfCreep = 3.0;
  const double fall_m = std::min(reach_m, travel_m);
  const double early_s = samples[first_above(rest_m + kEarly * fall_m)].time_s;
  const double fall_s = samples[first_above(rest_m + kLate * fall_m)].time_s - early_s;
  double from_s = fall_s > 0.0 ? early_s - kFallsOfCreep * fall_s : -HUGE_VAL;
  if (problem.measurement.event(kRelease) != nullptr) from_s = std::min(from_s, 0.0);

  // If the ball lingers at its farthest place or comes back from it, something has stopped it.
  const auto top = first_above(rest_m + reach_m - kStandstill * fall_m);
  const auto near_top =
      std::max(top - first_above(rest_m + reach_m - 2 * kStandstill * fall_m), 1L);
  constexpr int kLingering = 4;
  if (std::ssize(samples) - top > kLingering * near_top) samples.resize(top);
  std::erase_if(samples, [&](const Reading& sample) { return sample.time_s < from_s; });
}

}  // namespace

std::vector<double> median_filtered(std::span<const Reading> samples) {
  constexpr std::size_t kReach = 2;
  std::vector<double> filtered;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::size_t reach = std::min({kReach, i, samples.size() - 1 - i});
    std::vector<double> near;
    for (std::size_t j = i - reach; j <= i + reach; ++j) near.push_back(samples[j].value);
    filtered.push_back(sample_median(std::move(near)));
  }
  // The last value has neighbours on one side only: it may advance at up to twice their speed.
  if (const std::size_t n = samples.size(); n >= 4) {
    const double speed =
        (filtered[n - 2] - filtered[n - 4]) / (samples[n - 2].time_s - samples[n - 4].time_s);
    const double max_m = 2.0 * speed * (samples[n - 1].time_s - samples[n - 2].time_s);
    filtered[n - 1] = std::max(filtered[n - 2], std::min(filtered[n - 1], filtered[n - 2] + max_m));
  }
  return filtered;
}

Samples samples_in_motion(const std::shared_ptr<const Problem>& problem) {
  std::vector<Reading> readings = samples_of(problem).all;
  if (readings.size() >= 3) crop_to_motion(readings, *problem);
  const std::size_t stride = (readings.size() + kMaxSamples - 1) / kMaxSamples;
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < readings.size(); i += stride) rows.push_back(readings[i].row);
  return samples_of(problem, std::move(rows));
}

}  // namespace slipfit::ladder
