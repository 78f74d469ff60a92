#include "calibration/fit/initial_fit.h"

#include <algorithm>

#include "calibration/fit/drops.h"
#include "calibration/fit/fit_model.h"
#include "calibration/fit/multi_start.h"
#include "calibration/fit/outliers.h"

namespace slipfit {
namespace {

Finding model_ends(double time_s, std::string why) {
  return {
      .kind = FindingKind::model_ends, .figures = {{"time_s", time_s}}, .subject = std::move(why)};
}

std::optional<InitialFit> fit_from_best_start(const Samples& all) {
  std::optional<Start> start = best_start(all);
  if (!start) return std::nullopt;
  Samples samples = all.head(start->rows);
  const std::optional<Repairs> repairs = gross_errors(samples, start->parameters);
  std::optional<LaunchFit> fit =
      repairs ? fit_with_own_noise(samples, *repairs, start->parameters, start->sigmas)
              : std::nullopt;
  if (!fit) return std::nullopt;
  InitialFit initial{std::move(samples), std::move(*fit), std::move(start->parameters)};
  const double end_s = initial.samples.instants.back().time_s;
  if (start->rows < all.rows.size()) initial.findings = {model_ends(end_s, "chaos")};

  const Problem& problem = *all.problem;
  const auto motion = problem.follow(problem.settings_at(initial.fit.parameters()), end_s);
  if (!motion || !motion->breakdown || motion->breakdown->time_s >= end_s) return initial;

  // Past a breakdown the model says nothing, so the part before it is fitted alone.
  const auto rows = static_cast<std::size_t>(
      std::ranges::lower_bound(all.instants, motion->breakdown->time_s, {}, &Instant::time_s) -
      all.instants.begin());
  std::optional<InitialFit> part;
  if (rows >= problem.model->min_points) part = fit_from_best_start(all.head(rows));
  initial.breaks_down = true;
  InitialFit& result = part ? *part : initial;
  if (!part || part->findings.empty()) {
    result.findings.push_back(model_ends(motion->breakdown->time_s, motion->breakdown->name));
  }
  return std::move(result);
}

}  // namespace

std::optional<Repairs> gross_errors(const Samples& samples, const std::vector<Parameter>& guess) {
  const std::optional<LaunchFit> unfitted = fit_at_sigmas(
      samples, no_repairs(samples), guess, min_sigmas(samples), {.max_iterations = 0});
  if (!unfitted) return std::nullopt;
  Repairs repairs{.is_outlier = find_spikes(samples, unfitted->residuals)};
  repairs.drops = find_sharp_drops(samples, repairs.is_outlier);
  return repairs;
}

std::optional<InitialFit> initial_fit(std::shared_ptr<const Problem> problem) {
  if (problem->model->initial_fit != nullptr) return problem->model->initial_fit(problem);
  return fit_from_best_start(samples_of(std::move(problem)));
}

}  // namespace slipfit
