#include "calibration/rigs/fit/track_curves.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "calibration/inference/distributions.h"
#include "model/ode/scalar.h"

namespace slipfit {
namespace {

constexpr std::size_t kLeastCurvePoints = 300;
constexpr std::size_t kMostCurvePoints = 5000;

std::vector<double> even_times(double until_s, std::size_t count) {
  std::vector<double> times_s;
  for (std::size_t i = 0; i < count; ++i) {
    times_s.push_back(until_s * static_cast<double>(i) / static_cast<double>(count - 1));
  }
  return times_s;
}

}  // namespace

std::vector<Channel> fitted_channels(const TrackProblem& problem, const TrackFit& fit) {
  const MeasuredTrack& track = problem.track();
  const std::size_t rows = problem.rows_of(fit.solution);
  Eigen::VectorXd predicted;
  problem.predict(fit.solution.parameters, std::span(track.time_s).first(rows), predicted, nullptr);
  std::vector<Channel> channels;
  for (std::size_t c = 0; c < problem.channels(); ++c) {
    const TrackChannel& measured = track.channels[c];
    Channel channel{.name = measured.name,
                    .unit = measured.unit,
                    .measured = measured.values,
                    .sigma = std::vector(track.time_s.size(), fit.noise[c].sigma),
                    .model = std::vector<std::optional<double>>(track.time_s.size()),
                    .set_aside = problem.set_aside[c],
                    .rms = noise_level(problem.errors(fit.solution, c), 0.0).sigma};
    for (std::size_t row = 0; row < rows; ++row) {
      const double model = predicted[static_cast<Eigen::Index>(row * problem.channels() + c)];
      channel.model[row] = model;
      auto& value = channel.measured[row];
      if (value && channel.unit == "rad")
        *value += kTurnRad * std::round((model - *value) / kTurnRad);
    }
    channels.push_back(std::move(channel));
  }
  return channels;
}

std::vector<Curve> fitted_curves(const TrackProblem& problem, const TrackFit& fit,
                                 const Covariance& covariance) {
  const std::size_t rows = problem.rows_of(fit.solution);
  const std::vector<double> times_s = even_times(
      problem.track().time_s[rows - 1], std::clamp(2 * rows, kLeastCurvePoints, kMostCurvePoints));
  Eigen::VectorXd values;
  Eigen::MatrixXd jacobian;
  if (!problem.predict(fit.solution.parameters, times_s, values, &jacobian)) return {};
  std::vector<Curve> curves;
  for (std::size_t c = 0; c < problem.channels(); ++c) {
    Curve curve{problem.track().channels[c].name, problem.track().channels[c].unit, times_s};
    const double factor = coverage_factor95(fit.noise[c].degrees_of_freedom);
    for (std::size_t i = 0; i < times_s.size(); ++i) {
      const auto index = static_cast<Eigen::Index>(i * problem.channels() + c);
      curve.value.push_back(values[index]);
      curve.band95.push_back(factor * covariance.u_of(jacobian.row(index)));
    }
    curves.push_back(std::move(curve));
  }
  return curves;
}

void add_events_and_forces(const ModelDefinition& model, const Simulated& run, double until_s,
                           LaunchResult& launch) {
  constexpr double kCloseShare = 0.02;  // Of the time shown: a chatter has hundreds of impacts.
  std::map<std::string, double> last_s;
  for (const ModelEvent& event : run.events) {
    const auto [last, is_first] = last_s.emplace(event.name, event.time_s);
    if (event.time_s > until_s ||
        (!is_first && event.time_s - last->second < kCloseShare * until_s))
      continue;
    last->second = event.time_s;
    launch.events.push_back(event);
  }
  for (std::size_t i = 0; i < model.columns.size(); ++i) {
    if (model.columns[i].unit != "N") continue;
    Curve curve{
        std::string(model.columns[i].name), "N",
        even_times(run.breakdown ? std::min(until_s, run.end_s) : until_s, kLeastCurvePoints)};
    for (const double time_s : curve.time_s) curve.value.push_back(run.sample(time_s).values[i]);
    launch.curves.push_back(std::move(curve));
  }
}

}  // namespace slipfit
