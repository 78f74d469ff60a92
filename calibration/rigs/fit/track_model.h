// What a model adds to its definition so that it can be fitted to a track.
#pragma once

#include <ceres/jet.h>

#include <span>
#include <string>
#include <vector>

#include "calibration/rigs/fit/measured_track.h"
#include "calibration/rigs/model_definition.h"
#include "model/ode/integrator.h"

namespace slipfit {

// More free parameters than this take several passes.
inline constexpr int kDualStride = 8;
using Dual = ceres::Jet<double, kDualStride>;

// Fills `values` with every channel at the first time, then at the second, and so on. The times
// rise from 0. Returns false where the model has no answer.
template <typename T>
using Predictor = bool (*)(const Values<T>& symbols, std::span<const T> times_s,
                           std::vector<T>& values);

// Far below any tracking noise. A wild trial soon runs out of steps.
template <typename T>
[[nodiscard]] IntegratorOptions fit_accuracy(std::span<const T> times_s) {
  return {.until_s = value_of(times_s.back()),
          .tolerance = 1e-9,
          .max_steps = 20'000 + 10 * static_cast<int>(times_s.size())};
}

struct TrackModel {
  struct Channel {
    std::string_view name;  // One of the model's columns.
    std::string_view unit;
    std::vector<std::string_view> other_headings;
    bool optional = false;  // Such channels come last.
  };
  std::vector<Channel> channels;
  std::vector<std::string> usually_fitted;
  Predictor<double> predict = nullptr;
  Predictor<Dual> predict_dual = nullptr;

  // Starts for the fit, the likeliest first. The symbols to be fitted are not `given`.
  std::vector<Settings> (*guess)(const Settings&, const MeasuredTrack&) = nullptr;

  // Optional: settles what the track decides, such as the number of balls. The symbols to be fitted
  // count as `given`.
  void (*adapt)(Settings&, MeasuredTrack&) = nullptr;

  // Optional: at each row, in any unit, an energy that is greatest as a hand lets go. It tells the
  // rows in which the body was still held or pushed. May be empty.
  std::vector<double> (*energy)(const Settings&, const MeasuredTrack&) = nullptr;

  // Optional: the channels, from the pixels of at least `least_points(settings)` balls or markers.
  MeasuredTrack (*from_pixels)(const PixelTracks&, const Settings&) = nullptr;
  std::size_t (*least_points)(const Settings&) = nullptr;
};

}  // namespace slipfit
