#include "calibration/fit/readings.h"

#include <cmath>

#include "calibration/fit/fit_model.h"
#include "calibration/solver/autodiff.h"

// Only the model's symbols and the time go through the integrator as dual numbers. The instrument's
// derivatives follow from those by the chain rule, which is several times quicker.

namespace slipfit {
namespace {

using Eigen::Index;
using Parameters = std::span<const Parameter>;

struct ClockGradient {
  double release = 0.0;
  double ramp_start = 0.0;
  double ramp_ratio = 0.0;
  double rate_ratio = 0.0;
  double readout = 0.0;
};

ClockGradient clock_gradient(Parameters parameters, Instant instant) {
  const double rate = parameters[Instrument::rate_ratio].value;
  const double ramped_s = std::max(0.0, instant.time_s - parameters[Instrument::ramp_start].value);
  return {
      -1.0 / rate, ramped_s > 0.0 ? (1.0 - parameters[Instrument::ramp_ratio].value) / rate : 0.0,
      ramped_s / rate, -true_time_s(parameters, {instant.time_s}) / rate, instant.readout_share};
}

template <typename Row>
void write_clock(const ClockGradient& clock, double speed, Row&& row) {
  row[Instrument::release] = speed * clock.release;
  row[Instrument::ramp_start] = speed * clock.ramp_start;
  row[Instrument::ramp_ratio] = speed * clock.ramp_ratio;
  row[Instrument::rate_ratio] = speed * clock.rate_ratio;
  row[Instrument::readout] = speed * clock.readout;
}

// The model's channels at the true times. The last column of `derivatives` is by the time.
bool predict_motion(const Problem& problem, Parameters parameters,
                    std::span<const Instant> instants, Eigen::VectorXd& motion,
                    Eigen::MatrixXd* derivatives) {
  std::vector<Parameter> symbols(parameters.begin() + Instrument::count, parameters.end());
  symbols.emplace_back();
  const auto model = [&]<typename T>(std::span<const T> numbers, std::vector<T>& values) {
    std::vector<T> times_s;
    times_s.reserve(instants.size());
    for (const Instant& instant : instants) {
      times_s.push_back(numbers.back() + true_time_s(parameters, instant));
    }
    const Values<T> named = problem.symbols_from(numbers.first(numbers.size() - 1));
    if constexpr (std::is_same_v<T, double>) {
      return problem.model->predict(named, times_s, values);
    } else {
      return problem.model->predict_dual(named, times_s, values);
    }
  };
  return differentiated<kDualStride>(model)(symbols, motion, derivatives);
}

// The optics at one instant.
class Optics {
 public:
  Optics(const Problem& problem, Parameters parameters)
      : problem_(problem),
        parameters_(parameters),
        gain_(1.0 / (value(Instrument::ruler_scale) * value(Instrument::optical_scale))) {
    for (std::size_t c = 0; c < problem.scales.size(); ++c) {
      const std::string& unit = problem.measurement.channels[c].unit;
      is_angle_.push_back(unit == "rad");
      if (unit == "m" && lengths_.size() < 2) lengths_.push_back(c);
    }
  }

  // Channel `c`'s reading, from the true values of all. `by_truth` gets its derivatives by those,
  // and `row` those by the optics' slots.
  template <typename Row>
  double read(const double* truth, std::size_t c, std::span<double> by_truth, Row* row) const {
    std::ranges::fill(by_truth, 0.0);
    if (row && c == 0) (*row)[Instrument::offset] = 1.0;
    const double offset = c == 0 ? value(Instrument::offset) : 0.0;
    return offset +
           (is_angle_[c] ? angle(truth[c], by_truth[c], row) : length(truth, c, by_truth, row));
  }

 private:
  double value(std::size_t slot) const { return parameters_[slot].value; }

  template <typename Row>
  double angle(double phi, double& by_phi, Row* row) const {
    const double scale = value(Instrument::angle_scale);
    const double bend = value(Instrument::foreshortening);
    const bool is_bent = bend != 0.0 || !parameters_[Instrument::foreshortening].fixed;
    const double wave = is_bent ? std::sin(2.0 * phi) / 2.0 : 0.0;
    if (row) {
      by_phi = 1.0 / scale + (is_bent ? bend * std::cos(2.0 * phi) : 0.0);
      (*row)[Instrument::angle_scale] = -phi / (scale * scale);
      (*row)[Instrument::angle_zero] = 1.0;
      (*row)[Instrument::foreshortening] = wave;
    }
    return phi / scale + value(Instrument::angle_zero) + bend * wave;
  }

  template <typename Row>
  double length(const double* truth, std::size_t c, std::span<double> by_truth, Row* row) const {
    const auto from_centre = [&](std::size_t k) { return truth[k] - problem_.scales[k].centre; };
    double stretch = 1.0;
    for (std::size_t k = 0; k < lengths_.size(); ++k) {
      const double bend = value(Instrument::optical_bend + k);
      stretch += bend * from_centre(lengths_[k]);
      by_truth[lengths_[k]] = gain_ * from_centre(c) * bend;
      if (row) {
        (*row)[static_cast<Index>(Instrument::optical_bend + k)] =
            gain_ * from_centre(c) * from_centre(lengths_[k]);
      }
    }
    by_truth[c] += gain_ * stretch;
    const double reading = gain_ * (problem_.scales[c].centre + from_centre(c) * stretch);
    if (row) {
      (*row)[Instrument::ruler_scale] = -reading / value(Instrument::ruler_scale);
      (*row)[Instrument::optical_scale] = -reading / value(Instrument::optical_scale);
    }
    return reading;
  }

  const Problem& problem_;
  Parameters parameters_;
  double gain_;
  std::vector<bool> is_angle_;
  std::vector<std::size_t> lengths_;
};

}  // namespace

double true_time_s(std::span<const Parameter> parameters, Instant instant) {
  const auto value = [&](std::size_t slot) { return parameters[slot].value; };
  const double ramped_s = std::max(0.0, instant.time_s - value(Instrument::ramp_start));
  const double elapsed_s = instant.time_s - value(Instrument::release) +
                           (value(Instrument::ramp_ratio) - 1.0) * ramped_s;
  return elapsed_s / value(Instrument::rate_ratio) +
         value(Instrument::readout) * instant.readout_share;
}

Eigen::VectorXd true_time_gradient(std::span<const Parameter> parameters, Instant instant) {
  Eigen::VectorXd gradient = Eigen::VectorXd::Zero(std::ssize(parameters));
  write_clock(clock_gradient(parameters, instant), 1.0, gradient);
  return gradient;
}

Instant instant_at(std::span<const Parameter> parameters, double true_time_s) {
  return {parameters[Instrument::release].value +
          parameters[Instrument::rate_ratio].value * true_time_s};
}

bool predict_readings(const Problem& problem, std::span<const Parameter> parameters,
                      std::span<const Instant> instants, Eigen::VectorXd& readings,
                      Eigen::MatrixXd* jacobian) {
  Eigen::VectorXd motion;
  Eigen::MatrixXd derivatives;
  if (instants.empty() || !(parameters[Instrument::rate_ratio].value > 0.0) ||
      !(parameters[Instrument::ramp_ratio].value > 0.0) ||
      !predict_motion(problem, parameters, instants, motion, jacobian ? &derivatives : nullptr)) {
    return false;
  }
  const std::size_t channels = problem.scales.size();
  const Index stride = motion.size() / std::ssize(instants);
  const Index symbols = std::ssize(parameters) - Index{Instrument::count};
  readings.resize(static_cast<Index>(instants.size() * channels));
  if (jacobian) jacobian->setZero(readings.size(), std::ssize(parameters));

  const Optics optics(problem, parameters);
  std::vector<double> by_truth(channels);
  for (Index i = 0, out = 0; i < std::ssize(instants); ++i) {
    const double* truth = motion.data() + i * stride;
    for (std::size_t c = 0; c < channels; ++c, ++out) {
      if (!jacobian) {
        readings[out] = optics.read<Eigen::VectorXd>(truth, c, by_truth, nullptr);
        continue;
      }
      auto row = jacobian->row(out);
      readings[out] = optics.read(truth, c, by_truth, &row);
      double speed = 0.0;
      for (std::size_t k = 0; k < channels; ++k) {
        if (by_truth[k] == 0.0) continue;
        const auto by_symbols = derivatives.row(i * stride + static_cast<Index>(k));
        row.tail(symbols) += by_truth[k] * by_symbols.head(symbols);
        speed += by_truth[k] * by_symbols[symbols];
      }
      write_clock(clock_gradient(parameters, instants[i]), speed, row);
    }
  }
  return true;
}

}  // namespace slipfit
