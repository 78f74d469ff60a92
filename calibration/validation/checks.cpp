#include "calibration/validation/checks.h"

#include <algorithm>
#include <cmath>

#include "calibration/inference/distributions.h"
#include "calibration/inference/verdict.h"

namespace slipfit {
namespace {

double allowance_of(const Problem& problem, std::size_t c, double tolerance) {
  const ChannelScale& scale = problem.scales[c];
  const double rounding = problem.measurement.channels[c].resolution / std::sqrt(12.0);
  return std::hypot(std::max(scale.allowance, tolerance * scale.range), rounding);
}

double measured_range(const Samples& samples, const LaunchFit& fit, std::size_t c) {
  if (samples.channels.size() > 1) return samples.problem->scales[c].range;
  std::vector<double> kept;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!fit.repairs.is_outlier[i]) kept.push_back(samples[i].value);
  }
  return std::ranges::max(kept) - std::ranges::min(kept);
}

Repairs repairs_of_head(const Samples& samples, const Repairs& repairs, std::size_t rows) {
  Repairs head{repairs.drops};
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (samples[i].instant < rows) head.is_outlier.push_back(repairs.is_outlier[i]);
  }
  return head;
}

}  // namespace

std::optional<std::size_t> strained_input(const Problem& problem, const LaunchFit& fit,
                                          double significance) {
  constexpr double kVisibleInputs = 6.0;  // They move a track in about this many independent ways.
  double sum = 0.0;
  double largest = 0.0;
  std::size_t farthest = 0;
  for (std::size_t slot = 0; slot < problem.slots.size(); ++slot) {
    const Parameter& p = fit.parameters()[slot];
    if (p.fixed || !p.prior || problem.slots[slot].role == Slot::Role::assumed ||
        problem.slots[slot].role == Slot::Role::field)
      continue;
    const double square = std::pow((p.value - p.prior->mean) / p.prior->u, 2);
    sum += square;
    if (square <= largest) continue;
    largest = square;
    farthest = slot;
  }
  if (sum <= chi_square_limit(significance, kVisibleInputs)) return std::nullopt;
  return farthest;
}

std::vector<Check> check_patterns(const Samples& samples, const LaunchFit& fit, double significance,
                                  double tolerance) {
  const Problem& problem = *samples.problem;
  std::vector<Check> checks;
  for (std::size_t c = 0; c < samples.channels.size(); ++c) {
    checks.push_back(check_residual_pattern(fit.kept_residuals(samples.channels[c]),
                                            {.parameters = fit.effective_parameters(),
                                             .allowance = allowance_of(problem, c, tolerance),
                                             .signal = measured_range(samples, fit, c),
                                             .significance = significance}));
    checks.back().unit = problem.measurement.channels[c].unit;
  }
  if (strained_input(problem, fit, significance)) checks.front().outcome = CheckOutcome::failed;
  return checks;
}

bool has_pattern(const Samples& samples, const LaunchFit& fit, double significance) {
  return std::ranges::count(check_patterns(samples, fit, significance, 0.0), CheckOutcome::failed,
                            &Check::outcome) > 0;
}

std::optional<Check> check_forecast(const Samples& samples, const LaunchFit& fit, double end_s) {
  constexpr std::size_t kMinRows = 12;
  constexpr double kLimit = 3.0;
  constexpr double kUsefulShare = 0.1;  // Of the range.
  const Problem& problem = *samples.problem;
  const auto known = static_cast<std::size_t>(
      std::ranges::lower_bound(samples.instants, end_s * 2.0 / 3.0, {}, &Instant::time_s) -
      samples.instants.begin());
  if (known < kMinRows) return std::nullopt;
  const Samples head = samples.head(known);
  const auto early = fit_at_sigmas(head, repairs_of_head(samples, fit.repairs, known),
                                   fit.parameters(), fit.sigmas, {.max_iterations = 30});
  const auto whole = early ? fit_at_sigmas(samples, fit.repairs, early->parameters(), fit.sigmas,
                                           {.max_iterations = 0})
                           : std::nullopt;
  if (!whole) return std::nullopt;

  std::optional<Check> worst;
  for (std::size_t c = 0; c < samples.channels.size(); ++c) {
    double squares = 0.0;
    double band_squares = 0.0;
    double count = 0.0;
    for (std::size_t i = samples.channels[c].first; i < samples.channels[c].end; ++i) {
      if (samples[i].instant < known || fit.repairs.is_outlier[i]) continue;
      const auto gradient = whole->solution.jacobian.row(static_cast<Eigen::Index>(i));
      squares += std::pow(whole->residuals[i], 2);
      band_squares += std::pow(early->covariance.u_of(gradient) * fit.sigmas[c], 2);
      count += 1.0;
    }
    if (count == 0.0) continue;
    const double measuring_u = std::hypot(early->noise[c].sigma, problem.scales[c].allowance);
    const double tolerated = problem.tolerance * problem.scales[c].range;
    const Check check = judged(
        {.kind = CheckKind::forecast,
         .unit = problem.measurement.channels[c].unit,
         .model = std::sqrt(squares / count),
         .u_validation = std::hypot(measuring_u, tolerated, std::sqrt(band_squares / count))},
        kLimit, kUsefulShare * problem.scales[c].range);
    if (!worst || check.model / check.u_validation > worst->model / worst->u_validation) {
      worst = check;
    }
  }
  return worst;
}

double profiled_u(const Samples& samples, const LaunchFit& fit, std::size_t slot) {
  constexpr double kLinearShare = 0.03;  // Of the value: over less, any model is linear enough.
  constexpr double kReach = 3.0;
  constexpr double kMaxWidening = 10.0;
  const Parameter& fitted = fit.parameters()[slot];
  const double u = fit.covariance.u(slot);
  if (!(u > kLinearShare * std::abs(fitted.value))) return u;

  const ResidualFunction residuals = track_residuals(samples, fit.repairs, fit.sigmas);
  const auto shifts = fit.covariance.matrix.col(static_cast<Eigen::Index>(slot));
  double widest = u;
  for (const double side : {-kReach, kReach}) {
    std::vector<Parameter> start = fit.parameters();
    for (std::size_t i = 0; i < start.size(); ++i) {
      start[i].value += side * shifts[static_cast<Eigen::Index>(i)] / u;
    }
    if (start[slot].value < fitted.lower || start[slot].value > fitted.upper) continue;
    start[slot].fixed = true;
    const auto moved = solve_least_squares(residuals, std::move(start), {.max_iterations = 20});
    if (!moved) continue;
    const double own_prior =
        fitted.prior
            ? std::pow((moved->parameters[slot].value - fitted.prior->mean) / fitted.prior->u, 2)
            : 0.0;
    const double rise = moved->chi_square() + own_prior - fit.solution.chi_square();
    widest = std::max(widest, u * std::min(kReach / std::sqrt(std::max(rise, 0.0)), kMaxWidening));
  }
  return widest;
}

}  // namespace slipfit
