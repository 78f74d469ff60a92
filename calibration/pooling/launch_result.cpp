#include "calibration/pooling/launch_result.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "calibration/fit/fit_model.h"
#include "calibration/inference/distributions.h"
#include "calibration/pooling/friction_profile.h"

namespace slipfit {
namespace {

std::vector<double> curve_times(const Samples& samples, double end_s) {
  constexpr std::size_t kMinSteps = 120;
  constexpr std::size_t kMaxSteps = 5000;
  const std::size_t steps = samples.problem->starts_at_release()
                                ? kMinSteps
                                : std::clamp(2 * samples.rows.size(), kMinSteps, kMaxSteps);
  std::vector<double> times_s;
  for (std::size_t i = 0; i <= steps; ++i) {
    times_s.push_back(end_s * static_cast<double>(i) / static_cast<double>(steps));
  }
  return times_s;
}

// One for each channel. With an `uncertain` fit, they get its bands.
std::vector<Curve> curves_at(const Problem& problem, std::span<const Parameter> parameters,
                             const std::vector<double>& times_s, const LaunchFit* uncertain) {
  std::vector<Instant> instants;
  for (const double time_s : times_s) instants.push_back(instant_at(parameters, time_s));
  Eigen::VectorXd readings;
  Eigen::MatrixXd jacobian;
  if (!predict_readings(problem, parameters, instants, readings, uncertain ? &jacobian : nullptr)) {
    return {};
  }
  Eigen::VectorXd variances;
  if (uncertain) {
    variances = (jacobian * uncertain->covariance.matrix).cwiseProduct(jacobian).rowwise().sum();
  }
  std::vector<Curve> curves;
  for (std::size_t c = 0; c < problem.scales.size(); ++c) {
    const MeasuredChannel& channel = problem.measurement.channels[c];
    Curve& curve = curves.emplace_back(Curve{channel.name, channel.unit, times_s});
    const double factor =
        uncertain ? coverage_factor95(uncertain->noise[c].degrees_of_freedom) : 0.0;
    for (std::size_t i = 0; i < times_s.size(); ++i) {
      const auto at = static_cast<Eigen::Index>(i * problem.scales.size() + c);
      curve.value.push_back(problem.scales[c].origin + readings[at]);
      if (uncertain) curve.band95.push_back(factor * std::sqrt(std::max(0.0, variances[at])));
    }
  }
  return curves;
}

// The bands are those of the launch's own fit, in which the rig's inputs were free.
void add_fitted_curves(LaunchResult& result, const Validation& validation, const LaunchFit& fit,
                       double end_s) {
  const std::vector<double> times_s = curve_times(validation.samples, end_s);
  result.curves = curves_at(validation.problem(), fit.parameters(), times_s, nullptr);
  std::vector<Curve> own =
      curves_at(validation.problem(), validation.fit.parameters(), times_s, &validation.fit);
  for (std::size_t c = 0; c < std::min(own.size(), result.curves.size()); ++c) {
    result.curves[c].band95 = std::move(own[c].band95);
  }
}

// At the stated values and the reference, with only the state at the start taken from the fit.
void add_reference_curves(LaunchResult& result, const Validation& validation, double end_s) {
  const Problem& problem = validation.problem();
  std::vector<Parameter> parameters = problem.stated;
  for (std::size_t slot = Instrument::count; slot < problem.symbols_end(); ++slot) {
    if (problem.settings.symbols[slot - Instrument::count].role != Symbol::Role::initial) continue;
    parameters[slot].value = validation.fit.value(slot);
  }
  parameters[problem.slot(problem.headline().symbol)].value = problem.reference->value;
  if (problem.starts_at_release()) {
    const auto motion = problem.follow(problem.settings_at(parameters), end_s);
    if (motion && motion->end_s > 0.0) end_s = motion->end_s;
  }
  const std::vector<double> times_s = curve_times(validation.samples, end_s);
  std::vector<Curve> curves = curves_at(problem, parameters, times_s, nullptr);
  if (curves.empty() && problem.starts_at_release()) {  // That friction holds the body.
    curves.push_back({result.channels[0].name, result.channels[0].unit, times_s,
                      std::vector(times_s.size(), problem.scales[0].origin)});
  }
  for (Curve& curve : curves) result.curves.emplace_back(std::move(curve)).name += "_reference";
}

void add_model_values(LaunchResult& result, const Validation& validation, const LaunchFit& fit,
                      double end_s) {
  const Problem& problem = validation.problem();
  std::vector<std::size_t> rows;
  std::vector<Instant> instants;
  for (std::size_t row = 0; row < problem.measurement.rows(); ++row) {
    const Instant instant = repaired(problem, fit.repairs.drops, instant_of(problem, row));
    result.time_s[row] = true_time_s(fit.parameters(), instant);
    const bool is_covered = problem.starts_at_release() ? result.time_s[row] <= end_s
                                                        : row >= problem.rows.first &&
                                                              row <= validation.samples.rows.back();
    if (!is_covered) continue;
    rows.push_back(row);
    instants.push_back(instant);
  }
  Eigen::VectorXd readings;
  if (!predict_readings(problem, fit.parameters(), instants, readings, nullptr)) return;
  for (std::size_t c = 0; c < result.channels.size(); ++c) {
    Channel& channel = result.channels[c];
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const double model =
          channel.origin + readings[static_cast<Eigen::Index>(k * result.channels.size() + c)];
      channel.model[rows[k]] = model;
      // A measured angle gets the whole turns that bring it nearest to the model's.
      std::optional<double>& value = channel.measured[rows[k]];
      constexpr double kTurn = 2.0 * std::numbers::pi;
      if (value && channel.unit == "rad") *value += kTurn * std::round((model - *value) / kTurn);
    }
  }
}

void add_residual_summary(Channel& channel, const Validation& validation, std::size_t c) {
  const ChannelSamples& own = validation.samples.channels[c];
  std::ranges::replace(channel.sigma, 0.0, validation.selected().fit.noise[c].sigma);
  double squares = 0.0;
  double count = 0.0;
  for (std::size_t i = own.first; i < own.end; ++i) {
    const std::size_t row = validation.samples[i].row;
    channel.set_aside[row] = validation.fit.repairs.is_outlier[i];
    if (channel.set_aside[row] || !channel.model[row]) continue;
    squares += std::pow(*channel.model[row] - *channel.measured[row], 2);
    count += 1.0;
  }
  channel.rms = std::sqrt(squares / std::max(count, 1.0));
}

Alternative alternative_of(const Problem& problem, const Candidate& candidate) {
  const auto estimate = [&](const Measurand& measurand, double factor) {
    const OwnEstimate own = own_estimate(problem, measurand, candidate.fit);
    return estimate_of(measurand, factor * own.value, factor * own.u,
                       candidate.fit.noise_degrees());
  };
  Alternative alternative{candidate.hypothesis.name,
                          candidate.chi_square,
                          candidate.score,
                          {estimate(problem.headline(), 1.0)}};
  for (const std::size_t slot : candidate.hypothesis.slots) {
    alternative.parameters.push_back(
        estimate(measurand_of(problem, slot), problem.slots[slot].factor));
  }
  return alternative;
}

}  // namespace

LaunchResult unfitted_result(const Measurement& measurement, const Problem* problem) {
  LaunchResult result{.source = measurement.source, .name = measurement.name, .pooled = false};
  for (const double time_s : measurement.time_s) {
    result.time_s.push_back(time_s - (problem ? problem->origin_s : measurement.time_s.front()));
  }
  for (const MeasuredChannel& measured : measurement.channels) {
    Channel channel{measured.name, measured.unit, measured.values, measured.sigma};
    if (problem) channel.origin = problem->scales[result.channels.size()].origin;
    for (std::optional<double>& value : channel.measured) {
      if (value) *value += channel.origin;
    }
    channel.model.resize(measurement.rows());
    channel.set_aside.resize(measurement.rows());
    result.channels.push_back(std::move(channel));
  }
  return result;
}

LaunchResult fitted_result(const Validation& validation, const JointMember& member) {
  const Problem& problem = validation.problem();
  const LaunchFit& fit = member.fit;
  LaunchResult result = unfitted_result(problem.measurement, &problem);
  result.verdict = validation.verdict;
  result.u_own = std::hypot(fit.covariance.u_of(member.linearised(problem.headline()).gradient),
                            validation.model_u.front());

  double end_s = true_time_s(
      fit.parameters(), repaired(problem, fit.repairs.drops, validation.samples.instants.back()));
  std::optional<FittedMotion> motion = problem.follow(problem.settings_at(fit.parameters()), end_s);
  if (motion && problem.starts_at_release()) end_s = motion->end_s;
  add_model_values(result, validation, fit, end_s);
  for (std::size_t c = 0; c < result.channels.size(); ++c) {
    add_residual_summary(result.channels[c], validation, c);
  }
  add_fitted_curves(result, validation, fit, end_s);
  if (motion) {
    std::ranges::move(motion->forces, std::back_inserter(result.curves));
    result.events = std::move(motion->events);
  }
  if (problem.field) result.friction_profile = friction_profile(validation, member);
  if (problem.reference) add_reference_curves(result, validation, end_s);
  if (const TimedEvent* event = problem.measurement.event(kDetachment)) {
    const Instant instant{event->time_s - problem.origin_s, event->readout_share};
    result.measured_detachment_s =
        true_time_s(fit.parameters(), repaired(problem, fit.repairs.drops, instant));
  }
  if (problem.model->hypotheses == nullptr) return result;
  for (const Candidate& candidate : validation.candidates) {
    result.suspects.push_back(alternative_of(problem, candidate));
  }
  return result;
}

}  // namespace slipfit
