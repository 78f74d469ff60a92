#include "calibration/ladder/launch_model.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

#include "calibration/solver/autodiff.h"

namespace slipfit {
namespace {

// One pass through the integrator covers all that moves the body, for all but the rarest rigs.
constexpr int kDerivativesPerPass = 10;

// The other slots belong to the clock and the ruler, and need no pass through the integrator.
bool moves_the_body(std::size_t slot) {
  return slot <= Slot::push || (slot >= Slot::start && slot <= Slot::nut_mass);
}

std::vector<Parameter> with_free_only(std::span<const Parameter> parameters, bool of_the_body) {
  std::vector<Parameter> chosen(parameters.begin(), parameters.end());
  for (std::size_t slot = 0; slot < chosen.size(); ++slot) {
    if (moves_the_body(slot) != of_the_body) chosen[slot].fixed = true;
  }
  return chosen;
}

// Empty where the parameters describe no ladder, or one that does not fall.
template <typename T>
std::optional<LadderMotion<T>> motion_of(const Rig& rig, FrictionLaw law,
                                         std::span<const T> values) {
  const Ladder<T> ladder = ladder_of(rig, law, values);
  const double angle_rad = value_of(ladder.angle_rad);
  if (!(angle_rad > 0.0 && angle_rad < std::numbers::pi / 2.0)) return std::nullopt;
  for (const T& size : {*ladder.body.rod_mass_kg, ladder.body.rod_length_m(), ladder.gravity_m_s2,
                        values[Slot::rate_ratio], values[Slot::ramp_ratio]}) {
    if (!(value_of(size) > 0.0)) return std::nullopt;
  }
  std::optional<LadderMotion<T>> motion(std::in_place, ladder, kLadderFitAccuracy);
  const LadderMode outcome = motion->outcome();
  if (outcome == LadderMode::rests || outcome == LadderMode::jams) return std::nullopt;
  return motion;
}

struct Row {
  double time_s = 0.0;
  double readout_share = 0.0;
  double displacement_m = 0.0;
  double weight = 0.0;
  std::array<double, kDistortionTerms> distortion{};
};

std::vector<Row> rows_of(const Samples& samples, const Assumptions& assumptions, double sigma_m) {
  std::vector<Row> rows;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Sample& sample = samples[i];
    Row& row = rows.emplace_back(
        Row{repaired_time_s(samples, assumptions.drops, sample.time_s), sample.readout_share,
            sample.displacement_m,
            (assumptions.set_aside[i] ? kSetAsideWeight : 1.0) / (sigma_m * sample.spread)});
    const double phase = std::numbers::pi * sample.displacement_m / samples.travel_m;
    for (std::size_t k = 0; k < kDistortionTerms; ++k) {
      row.distortion[k] = std::sin(static_cast<double>(k + 1) * phase);
    }
  }
  return rows;
}

// `moved_m(time_s)` is the ball's true displacement.
template <typename T, typename Moved>
void fill_residuals(std::span<const Row> rows, std::span<const T> values, const Moved& moved_m,
                    std::vector<T>& residuals) {
  residuals.reserve(rows.size());
  for (const Row& row : rows) {
    const T time_s = true_time_s(values, row.time_s, row.readout_share);
    T error_m = measured_displacement_m<T>(values, moved_m(time_s)) - row.displacement_m;
    for (std::size_t k = 0; k < kDistortionTerms; ++k) {
      error_m += values[Slot::distortion + k] * row.distortion[k];
    }
    residuals.push_back(error_m * row.weight);
  }
}

// With the derivatives by the slots that move the body.
ResidualFunction through_the_body(const Rig& rig, FrictionLaw law, std::span<const Row> rows) {
  return differentiated<kDerivativesPerPass>(
      [&rig, law, rows]<typename T>(std::span<const T> values, std::vector<T>& residuals) {
        const auto motion = motion_of(rig, law, values);
        if (!motion) return false;
        const T rest_m = motion->xi_m(T(0.0));
        const auto moved_m = [&](const T& time_s) { return motion->xi_m(time_s) - rest_m; };
        fill_residuals(rows, values, moved_m, residuals);
        return true;
      });
}

// With the derivatives by the others: they move the ball along the tangent of a given motion.
ResidualFunction through_the_camera(const LadderMotion<double>& motion, std::span<const Row> rows) {
  return differentiated<kDerivativesPerPass>(
      [&motion, rows]<typename T>(std::span<const T> values, std::vector<T>& residuals) {
        const double rest_m = motion.xi_m(0.0);
        const auto moved_m = [&](const T& time_s) {
          const double at_s = value_of(time_s);
          return motion.xi_m(at_s) - rest_m + motion.speed_m_s(at_s) * (time_s - at_s);
        };
        fill_residuals(rows, values, moved_m, residuals);
        return true;
      });
}

template <typename Model>
std::optional<Prediction> predict(std::span<const Parameter> parameters, Model model) {
  Prediction prediction;
  const ResidualFunction function = differentiated<kDerivativesPerPass>(std::move(model));
  if (!function(parameters, prediction.values, &prediction.gradients)) return std::nullopt;
  return prediction;
}

}  // namespace

double repaired_time_s(const Samples& samples, std::span<const Drop> drops, double time_s) {
  double frames = 0.0;
  for (const Drop& drop : drops) {
    const double since = (time_s - drop.after_s) / samples.period_s;
    if (drop.frames < 0) frames -= std::clamp<double>(since, 0.0, -drop.frames);
    if (drop.frames > 0 && since > 0.5) frames += drop.frames;
  }
  return time_s + frames * samples.period_s;
}

ResidualFunction track_residuals(const Samples& samples, const Assumptions& assumptions,
                                 double sigma_m) {
  return [&rig = samples.launch->rig, law = assumptions.law,
          rows = rows_of(samples, assumptions, sigma_m)](std::span<const Parameter> parameters,
                                                         Eigen::VectorXd& residuals,
                                                         Eigen::MatrixXd* jacobian) {
    const ResidualFunction body = through_the_body(rig, law, rows);
    if (jacobian == nullptr) return body(parameters, residuals, nullptr);
    const auto motion = motion_of<double>(rig, law, values_of(parameters));
    Eigen::MatrixXd camera;
    if (!motion ||
        !through_the_camera(*motion, rows)(with_free_only(parameters, false), residuals, &camera) ||
        !body(with_free_only(parameters, true), residuals, jacobian)) {
      return false;
    }
    *jacobian += camera;
    return true;
  };
}

std::optional<Prediction> predict_displacements(const Rig& rig, FrictionLaw law,
                                                std::span<const Parameter> parameters,
                                                std::span<const double> times_s) {
  return predict(parameters, [&]<typename T>(std::span<const T> values, std::vector<T>& results) {
    const auto motion = motion_of(rig, law, values);
    if (!motion) return false;
    const T rest_m = motion->xi_m(T(0.0));
    // A later release moves the curve along the measurements' clock, so it widens the band.
    const T zero_s = true_time_s(values, value_of(values[Slot::release]), 0.0);
    const T stretch = value_of(values[Slot::rate_ratio]) / values[Slot::rate_ratio];
    for (const double time_s : times_s) {
      const T xi_m = motion->xi_m(zero_s + stretch * time_s);
      results.push_back(measured_displacement_m<T>(values, xi_m - rest_m));
    }
    return true;
  });
}

std::optional<Prediction> predict_detachment(const Rig& rig, FrictionLaw law,
                                             std::span<const Parameter> parameters, double time_s,
                                             double readout_share) {
  return predict(parameters, [&]<typename T>(std::span<const T> values, std::vector<T>& results) {
    const auto motion = motion_of(rig, law, values);
    const auto detachment = motion ? motion->detachment() : std::nullopt;
    if (!detachment) return false;
    results.push_back(detachment->time_s - true_time_s(values, time_s, readout_share));
    results.push_back(measured_displacement_m<T>(values, detachment->xi_m - motion->xi_m(T(0.0))));
    return true;
  });
}

}  // namespace slipfit
