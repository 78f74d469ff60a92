#include "calibration/ladder/samples.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/statistics.h"
#include "calibration/inference/distributions.h"
#include "calibration/ladder/inputs.h"

namespace slipfit {
namespace {

// Past this many points, errors that do not average out limit the fit, and more only cost time.
constexpr std::size_t kMostSamples = 2000;
// A video's highlights and compression drift with the ball; a table's source is unknown, so its
// own residuals must speak for it.
constexpr double kVideoWanderM = 0.035e-3;
constexpr double kTableWanderM = 0.01e-3;
// Shares of the rig's travel.
constexpr double kLeastMotion = 0.02;
constexpr double kStandstill = 0.01;

std::vector<Sample> measured_points(const LaunchTrack& track) {
  std::vector<Sample> samples;
  const double origin_s = clock_origin_s(track);
  for (std::size_t i = 0; i < track.points.size(); ++i) {
    const TrackPoint& point = track.points[i];
    if (!point.displacement_m || !std::isfinite(*point.displacement_m + point.time_s)) continue;
    samples.push_back(
        {i, point.frame, point.time_s - origin_s, *point.displacement_m, point.readout_share});
  }
  return samples;
}

// Cuts `samples` to the stretch in which the ball advances, and some of the rest before it.
void crop_to_motion(std::vector<Sample>& samples, const LaunchTrack& track, double travel_m) {
  // The first value is passed over, since no filter can mend it.
  const std::vector<double> smooth = median_filtered(samples);
  const auto first_above = [&](double level_m) {
    const auto is_above = [&](double x) { return x >= level_m; };
    return std::find_if(smooth.begin() + 1, smooth.end(), is_above) - smooth.begin();
  };
  const double rest_m = smooth[1];
  const double reach_m = *std::max_element(smooth.begin() + 1, smooth.end()) - rest_m;
  if (reach_m < kLeastMotion * travel_m) return samples.clear();

  // A body near sticking creeps unseen for a few times as long as its visible fall takes.
  constexpr double kEarly = 0.05;
  constexpr double kLate = 0.8;
  constexpr double kFallsOfCreep = 3.0;
  const double fall_m = std::min(reach_m, travel_m);
  const double early_s = samples[first_above(rest_m + kEarly * fall_m)].time_s;
  const double fall_s = samples[first_above(rest_m + kLate * fall_m)].time_s - early_s;
  double from_s = fall_s > 0.0 ? early_s - kFallsOfCreep * fall_s : -HUGE_VAL;
  if (track.release) from_s = std::min(from_s, 0.0);

  // If the ball lingers at its farthest place or comes back from it, something has stopped it.
  const auto top = first_above(rest_m + reach_m - kStandstill * fall_m);
  const auto near_top =
      std::max(top - first_above(rest_m + reach_m - 2 * kStandstill * fall_m), 1L);
  constexpr int kLingering = 4;
  if (std::ssize(samples) - top > kLingering * near_top) samples.resize(top);
  std::erase_if(samples, [&](const Sample& sample) { return sample.time_s < from_s; });
}

void thin(std::vector<Sample>& samples) {
  if (samples.size() <= kMostSamples) return;
  const std::size_t stride = (samples.size() + kMostSamples - 1) / kMostSamples;
  std::vector<Sample> kept;
  for (std::size_t i = 0; i < samples.size(); i += stride) kept.push_back(samples[i]);
  samples = std::move(kept);
}

void describe_errors(Samples& samples, const LaunchTrack& track) {
  std::vector<double> sigmas_m;
  for (const Sample& sample : samples.all) sigmas_m.push_back(track.points[sample.point].sigma_m);
  const double typical_m = sample_median(sigmas_m);
  const double rounding_m = track.resolution_m / std::sqrt(12.0);
  const bool from_video = track.release || track.scale_u > 0.0 || typical_m > rounding_m * 1.01;
  // While the ball is slow, rounding errs the same way for many rows: half of it counts as drift.
  samples.wander_m = std::hypot(from_video ? kVideoWanderM : kTableWanderM, rounding_m / 2.0);
  samples.least_sigma_m = std::max({typical_m, rounding_m, samples.wander_m});
  if (!(typical_m > 0.0)) return;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double sigma_m = sigmas_m[i] > 0.0 ? sigmas_m[i] : typical_m;
    samples.all[i].spread =
        std::hypot(sigma_m, samples.wander_m) / std::hypot(typical_m, samples.wander_m);
  }
}

}  // namespace

std::vector<double> median_filtered(std::span<const Sample> samples) {
  constexpr std::size_t kReach = 2;
  std::vector<double> filtered;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::size_t reach = std::min({kReach, i, samples.size() - 1 - i});
    std::vector<double> near;
    for (std::size_t j = i - reach; j <= i + reach; ++j) near.push_back(samples[j].displacement_m);
    filtered.push_back(sample_median(std::move(near)));
  }
  // The last value has neighbours on one side only: it may advance at up to twice their speed.
  if (const std::size_t n = samples.size(); n >= 4) {
    const double speed =
        (filtered[n - 2] - filtered[n - 4]) / (samples[n - 2].time_s - samples[n - 4].time_s);
    const double most_m = 2.0 * speed * (samples[n - 1].time_s - samples[n - 2].time_s);
    filtered[n - 1] =
        std::max(filtered[n - 2], std::min(filtered[n - 1], filtered[n - 2] + most_m));
  }
  return filtered;
}

Samples samples_of(const LadderLaunch& launch) {
  const Ladder<double> ladder = stated_ladder(launch, 0.0);
  Samples samples{.launch = &launch,
                  .all = measured_points(launch.track),
                  .period_s = frame_period_s(launch.track),
                  .travel_m = ladder.body.length_m * (1.0 - std::sin(ladder.angle_rad))};
  if (samples.size() >= 3) crop_to_motion(samples.all, launch.track, samples.travel_m);
  thin(samples.all);
  if (!samples.all.empty()) describe_errors(samples, launch.track);
  return samples;
}

}  // namespace slipfit
