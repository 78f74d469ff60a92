#include "calibration/rigs/fit/measured_track.h"

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>

#include "base/statistics.h"
#include "calibration/inference/distributions.h"
#include "model/ode/scalar.h"

namespace slipfit {

TrackStart start_of(const MeasuredTrack& track, std::size_t channel) {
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

double range_of(const TrackChannel& channel) {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  for (const auto& value : channel.values) {
    if (!value) continue;
    least = std::min(least, *value);
    most = std::max(most, *value);
  }
  return std::max(most - least, 0.0);
}

void unwrap(TrackChannel& angles) {
  std::optional<double> last;
  for (auto& angle : angles.values) {
    if (!angle) continue;
    if (last) *angle += kTurnRad * std::round((*last - *angle) / kTurnRad);
    last = angle;
  }
}

std::vector<bool> find_spikes(const std::vector<double>& time_s,
                              const std::vector<std::optional<double>>& values, double least) {
  constexpr std::size_t kWindow = 7;
  constexpr double kMedians = 8.0;  // 5.4 standard deviations of normal noise.
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (values[row]) rows.push_back(row);
  }
  std::vector<bool> spikes(values.size());
  if (rows.size() < kWindow) return spikes;

  std::vector<double> distances;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const std::size_t first = std::min(k - std::min(k, kWindow / 2), rows.size() - kWindow);
    std::vector<double> expected;
    for (std::size_t i = first; i < first + kWindow; ++i) {
      for (std::size_t j = i + 1; j < first + kWindow; ++j) {
        if (i == k || j == k) continue;
        const double share =
            (time_s[rows[k]] - time_s[rows[i]]) / (time_s[rows[j]] - time_s[rows[i]]);
        expected.push_back(std::lerp(*values[rows[i]], *values[rows[j]], share));
      }
    }
    distances.push_back(std::abs(*values[rows[k]] - sample_median(std::move(expected))));
  }
  const double limit = std::max(least, kMedians * sample_median(distances));
  for (std::size_t k = 0; k < rows.size(); ++k) spikes[rows[k]] = distances[k] > limit;
  return spikes;
}

}  // namespace slipfit
