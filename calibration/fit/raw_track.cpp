#include "calibration/fit/raw_track.h"

#include <Eigen/Dense>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/statistics.h"

namespace slipfit {
namespace {

void remove_spikes(std::span<const double> time_s, std::vector<std::optional<double>>& values) {
  constexpr std::size_t kWindow = 7;
  constexpr double kMedians = 8.0;  // 5.4 standard deviations of normal noise.
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (values[row]) rows.push_back(row);
  }
  if (rows.size() < 2 * kWindow) return;

  std::vector<double> distances;
  std::vector<double> expected;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const std::size_t first = std::min(k - std::min(k, kWindow / 2), rows.size() - kWindow);
    expected.clear();
    for (std::size_t i = first; i < first + kWindow; ++i) {
      for (std::size_t j = i + 1; j < first + kWindow; ++j) {
        if (i == k || j == k) continue;
        const double fraction =
            (time_s[rows[k]] - time_s[rows[i]]) / (time_s[rows[j]] - time_s[rows[i]]);
        expected.push_back(std::lerp(*values[rows[i]], *values[rows[j]], fraction));
      }
    }
    distances.push_back(std::abs(*values[rows[k]] - sample_median(expected)));
  }
  // Where the body stands for most of the track, its motion must not pass for spikes.
  constexpr double kMovingQuantile = 0.9;
  const double limit = std::max(kMedians * sample_median(distances),
                                2.0 * sample_quantile(distances, kMovingQuantile));
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (distances[k] > limit) values[rows[k]].reset();
  }
}

}  // namespace

TrackStart start_of(const Measurement& track, std::size_t channel) {
  constexpr int kPoints = 7;
  const auto& values = track.channels[channel].values;
  const double step_s = track.time_s[1] - track.time_s[0];
  Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
  Eigen::Vector3d moments = Eigen::Vector3d::Zero();
  int points = 0;
  for (std::size_t row = 0; row < values.size() && points < kPoints; ++row) {
    if (!values[row]) continue;
    const double steps = (track.time_s[row] - track.time_s[0]) / step_s;
    const Eigen::Vector3d powers(1.0, steps, steps * steps);
    normal += powers * powers.transpose();
    moments += powers * *values[row];
    ++points;
  }
  const Eigen::Vector3d parabola = normal.inverse() * moments;
  return {parabola[0], parabola[1] / step_s};
}

void unwrap(MeasuredChannel& angles) {
  std::optional<double> last;
  for (auto& angle : angles.values) {
    if (!angle) continue;
    if (last) *angle = *last + std::remainder(*angle - *last, 2.0 * std::numbers::pi);
    last = angle;
  }
}

Measurement without_spikes(Measurement track) {
  for (MeasuredChannel& channel : track.channels) remove_spikes(track.time_s, channel.values);
  return track;
}

}  // namespace slipfit
