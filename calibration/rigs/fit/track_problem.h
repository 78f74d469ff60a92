// A track and a model as a least-squares problem.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "calibration/rigs/fit/measured_track.h"
#include "calibration/rigs/model_definition.h"
#include "calibration/solver/least_squares.h"

namespace slipfit {

// The parameters are the model's symbols, in order, and then these errors of the measurement.
enum MeasuringError : std::size_t {
  kClockRatio,
  kScaleRatio,
  kAngleZero,
  kSquint,
  kMeasuringErrors
};

// What a fit does with a symbol.
enum class Treatment {
  held,     // At its value, give or take its uncertainty.
  assumed,  // At its default, give or take half.
  wanted,
  initial,
};

// How far a wanted symbol at `value` would have to move to be quite another value.
[[nodiscard]] double size_of(const Symbol& symbol, double value);

class TrackProblem {
 public:
  // The track's time starts at 0. `settings` are completed.
  TrackProblem(const TrackModel& model, MeasuredTrack track, Settings settings,
               std::vector<Treatment> treatments);

  const MeasuredTrack& track() const { return track_; }
  const Settings& settings() const { return settings_; }
  const std::vector<Treatment>& treatments() const { return treatments_; }
  std::size_t channels() const { return track_.channels.size(); }

  // The extent of the motion in a channel's unit, with an angle's at most half a turn.
  double signal(std::size_t channel) const { return signals_[channel]; }
  // Smooth errors of this size are expected of any optics, and are no fault of the model.
  double allowance(std::size_t channel) const;

  // Starting from `guess`. Wanted symbols get a prior of half their size, which keeps one that the
  // first rows do not determine from wandering off.
  std::vector<Parameter> parameters_at(const std::vector<double>& guess) const;
  // With those priors made too loose to move a symbol that the rows determine.
  std::vector<Parameter> loosened(std::vector<Parameter> parameters) const;

  // The channels at each of `times_s` in turn, and if asked their Jacobian.
  bool predict(std::span<const Parameter> parameters, std::span<const double> times_s,
               Eigen::VectorXd& values, Eigen::MatrixXd* jacobian) const;

  // Fits the first `rows`. The residuals are in the order of `predict`, divided by `sigmas`, and
  // zero for a point that is missing or set aside.
  std::optional<Solution> solve(std::vector<Parameter> start, std::size_t rows,
                                const SolveOptions& options) const;

  // Measured less predicted; for an angle, less any whole turns.
  double error(std::size_t channel, std::size_t row, double predicted) const;
  bool is_used(std::size_t channel, std::size_t row) const {
    return track_.channels[channel].values[row] && !set_aside[channel][row];
  }
  // Those errors, of the points that were used from row `first` on, while `sigmas` are unchanged.
  std::vector<double> errors(const Solution& solution, std::size_t channel,
                             std::size_t first = 0) const;
  std::size_t rows_of(const Solution& solution) const {
    return static_cast<std::size_t>(solution.residuals.size()) / channels();
  }

  std::vector<double> sigmas;                // Of each channel.
  std::vector<std::vector<bool>> set_aside;  // [channel][row]

 private:
  const TrackModel& model_;
  MeasuredTrack track_;
  Settings settings_;
  std::vector<Treatment> treatments_;
  std::vector<double> signals_;
};

}  // namespace slipfit
