#include "calibration/validation/uneven_friction.h"

#include <algorithm>
#include <cmath>

#include "base/statistics.h"
#include "calibration/inference/distributions.h"

namespace slipfit {
namespace {

// The RMS variation about its own mean, in draws of the field.
Estimate unevenness_of(const Validation& validation, const FrictionField::Evidence& evidence) {
  constexpr Eigen::Index kDraws = 200;
  const FrictionField& field = *validation.problem().field;
  const std::vector<double> positions = profile_positions(validation.samples, validation.fit);
  Eigen::MatrixXd basis(std::ssize(positions), static_cast<Eigen::Index>(field.size()));
  for (Eigen::Index i = 0; i < basis.rows(); ++i) basis.row(i) = field.basis_at(positions[i]);
  const Eigen::MatrixXd profiles = basis * evidence.draws(kDraws);
  std::vector<double> sizes;
  for (Eigen::Index k = 0; k < kDraws; ++k) {
    const double mean = profiles.col(k).mean();
    sizes.push_back(std::sqrt((profiles.col(k).array() - mean).square().mean()) /
                    std::abs(1.0 + mean));
  }
  return {"unevenness",
          "",
          sample_median(sizes),
          sample_deviation(sizes),
          sample_quantile(sizes, 0.025),
          sample_quantile(sizes, 0.975)};
}

// The mean may be more than lets an even body start, and the first guess never is.
std::optional<LaunchFit> constant_fit(const Validation& validation,
                                      const std::vector<Parameter>& guess) {
  const Problem& problem = validation.problem();
  std::vector<Parameter> start = validation.fit.parameters();
  for (std::size_t slot = 0; slot < start.size(); ++slot) {
    if (problem.field->holds(slot)) start[slot] = {.fixed = true};
    if (problem.slots[slot].scope != Slot::Scope::launch)
      start[slot].value = problem.stated[slot].value;
  }
  const std::size_t mu = problem.slot(problem.headline().symbol);
  for (const double value : {guess[mu].value, validation.headline(validation.fit).value}) {
    start[mu].value = value;
    if (auto fit = fit_from_guess(validation.samples, validation.fit.repairs, start)) return fit;
  }
  return std::nullopt;
}

// On the stated clock.
std::optional<double> predicted_detachment_s(const Validation& validation, const LaunchFit& fit) {
  const Problem& problem = validation.problem();
  const auto motion = problem.follow(problem.settings_at(fit.parameters()),
                                     validation.samples.instants.back().time_s);
  if (!motion) return std::nullopt;
  const auto event = std::ranges::find(motion->events, kDetachment, &ModelEvent::name);
  if (event == motion->events.end()) return std::nullopt;
  return instant_at(fit.parameters(), event->time_s).time_s;
}

ConstantModelError error_of(const Validation& validation, const LaunchFit& constant) {
  const Problem& problem = validation.problem();
  const std::vector<double> positions = profile_positions(validation.samples, validation.fit);
  // The uneven fit's residuals are the noise, which the difference of the two fits is free of.
  ConstantModelError error;
  for (std::size_t i = 0; i < validation.samples.size(); ++i) {
    const double apart =
        (constant.residuals[i] - validation.fit.residuals[i]) * validation.samples[i].spread;
    error.rms_m += apart * apart / static_cast<double>(validation.samples.size());
    error.largest_m = std::max(error.largest_m, std::abs(apart));
  }
  error.rms_m = std::sqrt(error.rms_m);
  error.travel_m = positions.back() - positions.front();
  const std::optional<double> predicted_s = predicted_detachment_s(validation, constant);
  if (!predicted_s) return error;
  if (const TimedEvent* led = problem.measurement.event(kDetachment)) {
    const Instant seen = repaired(problem, constant.repairs.drops,
                                  {led->time_s - problem.origin_s, led->readout_share});
    error.detachment_s =
        *predicted_s -
        instant_at(constant.parameters(), true_time_s(constant.parameters(), seen)).time_s;
  } else if (const auto uneven_s = predicted_detachment_s(validation, validation.fit)) {
    error.detachment_s = *predicted_s - *uneven_s;
  }
  return error;
}

// The constant model is known to be off by as much as its mu differs from the mean.
void allow_for_unevenness(Validation& validation, const LaunchFit& constant) {
  const std::vector<Measurand>& measurands = validation.problem().measurands;
  const auto own = std::ranges::find_if(measurands, &Measurand::is_of_even_fit);
  const double shift = constant.value(*own->slot) - validation.headline(validation.fit).value;
  double& model_u = validation.model_u[static_cast<std::size_t>(own - measurands.begin())];
  model_u = std::hypot(model_u, rectangular_u(shift));
}

}  // namespace

std::vector<double> profile_positions(const Samples& samples, const LaunchFit& fit) {
  constexpr double kSpacingM = 0.005;
  std::vector<double> readings;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!fit.repairs.is_outlier[i])
      readings.push_back(samples[i].value - fit.value(Instrument::offset));
  }
  const auto [low, high] = std::ranges::minmax(readings);
  const double first = samples.problem->starts_at_release() ? 0.0 : low;
  const int steps =
      static_cast<int>(std::clamp(std::ceil((high - first) / kSpacingM), 32.0, 400.0));
  std::vector<double> positions;
  for (int i = 0; i <= steps; ++i) positions.push_back(first + (high - first) * i / steps);
  return positions;
}

void assess_unevenness(Validation& validation, const std::vector<Parameter>& guess) {
  constexpr double kResolved = 0.005;
  // A smaller variation of the coefficient itself matters to no one, however slippery the surface.
  constexpr double kNoticeableMu = 0.005;
  const Problem& problem = validation.problem();
  const FrictionField::Evidence evidence = problem.field->evidence(validation.fit.solution);
  UnevenFriction& uneven = validation.uneven.emplace(
      UnevenFriction{unevenness_of(validation, evidence), constant_fit(validation, guess)});
  if (uneven.constant) {
    uneven.error = error_of(validation, *uneven.constant);
    allow_for_unevenness(validation, *uneven.constant);
  }
  // A fault of another kind bends the profile, which then says nothing of the surface.
  if (validation.selected().hypothesis.contradicts_the_statement()) return;

  const Estimate& size = uneven.unevenness;
  const double limit = problem.rig.surface.unevenness.value;
  // The excess may also lie at the start or at the wall, where it imitates a push or a wrong clock.
  const bool is_excessive = (size.low95 > limit || evidence.probability_of_excess() > 0.5) &&
                            size.value * validation.headline(validation.fit).value > kNoticeableMu;
  if (is_excessive) {
    validation.checks.push_back(
        {.kind = CheckKind::unevenness,
         .outcome = CheckOutcome::failed,
         .measured = size.value,
         .model = limit,
         .u_validation = size.u,
         .smallest_seen = std::min(size.value - size.low95, std::abs(size.value - limit))});
  }
  if (size.low95 < kResolved && !is_excessive) return;
  Finding finding{.kind = is_excessive ? FindingKind::too_uneven : FindingKind::uneven_friction,
                  .figures = {{"unevenness", size.value}}};
  if (is_excessive) finding.figures["limit"] = limit;
  validation.findings.push_back(std::move(finding));
}

}  // namespace slipfit
