#include "calibration/rigs/fit/track_problem.h"

#include <algorithm>
#include <numbers>
#include <type_traits>

#include "calibration/inference/noise.h"
#include "calibration/rigs/fit/track_model.h"
#include "calibration/solver/autodiff.h"

namespace slipfit {
namespace {

Parameter known_roughly(std::string name, double value, double u) {
  if (u <= 0.0) return {.name = std::move(name), .value = value, .fixed = true};
  return {.name = std::move(name), .value = value, .prior = Prior{value, u}};
}

}  // namespace

double size_of(const Symbol& symbol, double value) {
  if (symbol.least > 0.0) return value;
  // One that can be zero takes its scale from its default.
  return std::max(std::abs(value), symbol.fallback == 0.0 ? 1.0 : std::abs(symbol.fallback) / 4.0);
}

TrackProblem::TrackProblem(const TrackModel& model, MeasuredTrack track, Settings settings,
                           std::vector<Treatment> treatments)
    : model_(model),
      track_(std::move(track)),
      settings_(std::move(settings)),
      treatments_(std::move(treatments)) {
  constexpr double kLeastSignal = 1e-3;  // Metres or radians, for a channel that stands still.
  std::vector<double> ranges;
  for (const TrackChannel& channel : track_.channels) {
    set_aside.push_back(find_spikes(track_.time_s, channel.values, 0.0));
    TrackChannel sound = channel;
    for (std::size_t row = 0; row < sound.values.size(); ++row) {
      if (set_aside.back()[row]) sound.values[row].reset();
    }
    ranges.push_back(range_of(sound));
  }
  for (std::size_t c = 0; c < channels(); ++c) {
    const TrackChannel& channel = track_.channels[c];
    double signal = kLeastSignal;
    for (std::size_t other = 0; other < channels(); ++other) {
      if (track_.channels[other].unit == channel.unit) signal = std::max(signal, ranges[other]);
    }
    signals_.push_back(channel.unit == "rad" ? std::min(signal, std::numbers::pi) : signal);
    std::vector<double> values;
    for (const auto& value : channel.values) {
      if (value) values.push_back(*value);
    }
    sigmas.push_back(std::max(robust_white_sigma(values), allowance(c) / 10.0));
  }
}

double TrackProblem::allowance(std::size_t channel) const {
  constexpr double kOpticalShare = 1e-3;
  return kOpticalShare * signals_[channel];
}

std::vector<Parameter> TrackProblem::parameters_at(const std::vector<double>& guess) const {
  constexpr double kInitialStateU = 100.0;  // In SI units: as good as no prior.
  std::vector<Parameter> parameters;
  for (std::size_t i = 0; i < treatments_.size(); ++i) {
    const Symbol& symbol = settings_.symbols[i];
    const double stated = settings_.numbers[i];
    if (symbol.role == Symbol::Role::setting || std::isnan(stated)) {
      parameters.push_back({.value = std::isnan(stated) ? 0.0 : stated, .fixed = true});
      continue;
    }
    Prior prior{stated, settings_.u_of(i)};
    if (treatments_[i] == Treatment::assumed) prior.u = std::abs(stated) / 2.0;
    if (treatments_[i] == Treatment::initial) prior = {guess[i], kInitialStateU};
    if (treatments_[i] == Treatment::wanted) {
      prior = {guess[i], size_of(symbol, guess[i]) / 2.0};
    }
    Parameter parameter = known_roughly(std::string(symbol.name), prior.mean, prior.u);
    if (!parameter.fixed) parameter.value = guess[i];
    parameter.lower = symbol.least;
    parameter.upper = symbol.most;
    parameters.push_back(std::move(parameter));
  }
  const auto u_if_any = [&](std::string_view unit, double u) {
    return std::ranges::count(track_.channels, unit, &TrackChannel::unit) > 0 ? u : 0.0;
  };
  parameters.push_back(known_roughly("camera.frame_rate", 1.0, track_.clock_u));
  parameters.push_back(
      known_roughly("optical_scale", 1.0, u_if_any(track_.scaled_unit, track_.scale_u)));
  parameters.push_back(known_roughly("angle_zero", 0.0, u_if_any("rad", track_.angle_zero_u_rad)));
  // A camera that is out of square sees a circle as an ellipse, which bends angles by sin(2 phi).
  parameters.push_back(
      known_roughly("camera_squint", 0.0, track_.scaled_unit == "rad" ? track_.scale_u : 0.0));
  return parameters;
}

std::vector<Parameter> TrackProblem::loosened(std::vector<Parameter> parameters) const {
  constexpr double kSizes = 20.0;
  for (std::size_t i = 0; i < treatments_.size(); ++i) {
    Parameter& p = parameters[i];
    if (treatments_[i] != Treatment::wanted) continue;
    // The value alone is no measure of one that has run down to its bound.
    p.prior = {p.value, kSizes * std::max(size_of(settings_.symbols[i], p.value), p.prior->u)};
  }
  return parameters;
}

bool TrackProblem::predict(std::span<const Parameter> parameters, std::span<const double> times_s,
                           Eigen::VectorXd& values, Eigen::MatrixXd* jacobian) const {
  const auto as_measured = [&]<typename T>(std::span<const T> all, std::vector<T>& measured) {
    const std::span<const T> errors = all.last(kMeasuringErrors);
    const Values<T> symbols{settings_.symbols, {all.begin(), all.end() - kMeasuringErrors}};
    std::vector<T> true_times_s;
    for (const double time_s : times_s) true_times_s.push_back(time_s / errors[kClockRatio]);
    std::vector<T> truth;
    if constexpr (std::is_same_v<T, double>) {
      if (!model_.predict(symbols, true_times_s, truth)) return false;
    } else {
      if (!model_.predict_dual(symbols, true_times_s, truth)) return false;
    }
    measured.resize(times_s.size() * channels());
    for (std::size_t c = 0; c < channels(); ++c) {
      const std::string& unit = track_.channels[c].unit;
      const T gain = unit == track_.scaled_unit ? 1.0 / errors[kScaleRatio] : T(1.0);
      const bool is_bent = unit == "rad" && unit == track_.scaled_unit;
      const T offset = unit == "rad" ? errors[kAngleZero] : T(0.0);
      for (std::size_t row = 0; row < times_s.size(); ++row) {
        using std::sin;
        const T& value = truth[row * model_.channels.size() + c];
        T& seen = measured[row * channels() + c];
        seen = gain * value + offset;
        if (is_bent) seen += errors[kSquint] * sin(2.0 * value) / 2.0;
      }
    }
    return true;
  };
  return differentiated<kDualStride>(as_measured)(parameters, values, jacobian);
}

double TrackProblem::error(std::size_t channel, std::size_t row, double predicted) const {
  const TrackChannel& measured = track_.channels[channel];
  const double difference = *measured.values[row] - predicted;
  return measured.unit == "rad" ? std::remainder(difference, 2.0 * std::numbers::pi) : difference;
}

std::optional<Solution> TrackProblem::solve(std::vector<Parameter> start, std::size_t rows,
                                            const SolveOptions& options) const {
  const auto weighted = [&](std::span<const Parameter> parameters, Eigen::VectorXd& residuals,
                            Eigen::MatrixXd* jacobian) {
    if (!predict(parameters, std::span(track_.time_s).first(rows), residuals, jacobian)) {
      return false;
    }
    Eigen::VectorXd weights = Eigen::VectorXd::Zero(residuals.size());
    for (Eigen::Index i = 0; i < residuals.size(); ++i) {
      const std::size_t row = static_cast<std::size_t>(i) / channels();
      const std::size_t channel = static_cast<std::size_t>(i) % channels();
      if (!is_used(channel, row)) continue;
      weights[i] = 1.0 / sigmas[channel];
      residuals[i] = -error(channel, row, residuals[i]);
    }
    residuals.array() *= weights.array();
    if (jacobian != nullptr) jacobian->array().colwise() *= weights.array();
    return true;
  };
  return solve_least_squares(weighted, std::move(start), options);
}

std::vector<double> TrackProblem::errors(const Solution& solution, std::size_t channel,
                                         std::size_t first) const {
  std::vector<double> found;
  for (std::size_t row = first; row < rows_of(solution); ++row) {
    if (!is_used(channel, row)) continue;
    const auto index = static_cast<Eigen::Index>(row * channels() + channel);
    found.push_back(-solution.residuals[index] * sigmas[channel]);
  }
  return found;
}

}  // namespace slipfit
