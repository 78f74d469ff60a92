#include "calibration/fit/residuals.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace slipfit {
namespace {

// All that stays the same during a solve, for each sample.
struct ResidualRows {
  std::vector<Instant> instants;
  std::vector<Eigen::Index> readings;
  Eigen::VectorXd values;
  Eigen::VectorXd weights;
  Eigen::MatrixXd distortions;  // A column for each term; none if the problem has no distortion.
};

ResidualRows residual_rows(const Samples& samples, const Repairs& repairs,
                           std::span<const double> sigmas) {
  const Problem& problem = *samples.problem;
  const auto count = std::ssize(samples.all);
  const Eigen::Index terms = problem.stated[Instrument::distortion].fixed ? 0 : kDistortionTerms;
  ResidualRows rows{.values = Eigen::VectorXd(count),
                    .weights = Eigen::VectorXd(count),
                    .distortions = Eigen::MatrixXd(count, terms)};
  for (const Instant& instant : samples.instants) {
    rows.instants.push_back(repaired(problem, repairs.drops, instant));
  }
  for (std::size_t c = 0; c < samples.channels.size(); ++c) {
    for (std::size_t i = samples.channels[c].first; i < samples.channels[c].end; ++i) {
      const auto row = static_cast<Eigen::Index>(i);
      const Reading& sample = samples[i];
      rows.readings.push_back(static_cast<Eigen::Index>(sample.instant * sigmas.size() + c));
      rows.values[row] = sample.value;
      rows.weights[row] =
          (repairs.is_outlier[i] ? kOutlierWeight : 1.0) / (sigmas[c] * sample.spread);
      const double phase = std::numbers::pi * sample.value / problem.scales[c].range;
      for (Eigen::Index k = 0; k < terms; ++k) {
        rows.distortions(row, k) = std::sin(static_cast<double>(k + 1) * phase);
      }
    }
  }
  return rows;
}

}  // namespace

Instant repaired(const Problem& problem, std::span<const Drop> drops, Instant instant) {
  double frames = 0.0;
  for (const Drop& drop : drops) {
    const double since = (instant.time_s - drop.after_s) / problem.period_s;
    if (drop.frames < 0) frames -= std::clamp<double>(since, 0.0, -drop.frames);
    if (drop.frames > 0 && since > 0.5) frames += drop.frames;
  }
  return {instant.time_s + frames * problem.period_s, instant.readout_share};
}

ResidualFunction track_residuals(const Samples& samples, const Repairs& repairs,
                                 std::span<const double> sigmas) {
  return [&samples, rows = residual_rows(samples, repairs, sigmas)](
             std::span<const Parameter> parameters, Eigen::VectorXd& residuals,
             Eigen::MatrixXd* jacobian) {
    const Problem& problem = *samples.problem;
    Eigen::VectorXd readings;
    Eigen::MatrixXd derivatives;
    if (!predict_readings(problem, parameters, rows.instants, readings,
                          jacobian ? &derivatives : nullptr)) {
      return false;
    }
    residuals = readings(rows.readings) - rows.values;
    for (Eigen::Index k = 0; k < rows.distortions.cols(); ++k) {
      residuals += parameters[Instrument::distortion + k].value * rows.distortions.col(k);
    }
    for (std::size_t c = 0; c < samples.channels.size(); ++c) {
      if (problem.measurement.channels[c].unit != "rad") continue;
      for (std::size_t i = samples.channels[c].first; i < samples.channels[c].end; ++i) {
        double& error = residuals[static_cast<Eigen::Index>(i)];
        error = std::remainder(error, 2.0 * std::numbers::pi);
      }
    }
    residuals.array() *= rows.weights.array();
    if (!jacobian) return true;
    *jacobian = derivatives(rows.readings, Eigen::seqN(0, derivatives.cols()));
    jacobian->middleCols(Instrument::distortion, rows.distortions.cols()) = rows.distortions;
    jacobian->array().colwise() *= rows.weights.array();
    return true;
  };
}

}  // namespace slipfit
