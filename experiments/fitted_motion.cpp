#include "experiments/fitted_motion.h"

#include <algorithm>
#include <cmath>

#include "base/input_error.h"

namespace slipfit {
namespace {

// A chatter has hundreds of impacts, so those that follow closely on one of their kind are left
// out.
std::vector<ModelEvent> distinct_events(const Simulated& run) {
  constexpr double kCloseShare = 0.02;
  std::vector<ModelEvent> events;
  std::map<std::string, double> last_s;
  for (const ModelEvent& event : run.events) {
    const auto [last, is_first] = last_s.emplace(event.name, event.time_s);
    if (!is_first && event.time_s - last->second < kCloseShare * run.end_s) continue;
    last->second = event.time_s;
    events.push_back(event);
  }
  return events;
}

std::vector<Curve> forces_of(const Experiment& experiment, const Simulated& run) {
  constexpr int kSteps = 150;
  std::vector<Curve> curves;
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < experiment.columns.size(); ++i) {
    if (experiment.columns[i].unit != "N") continue;
    columns.push_back(i);
    curves.push_back({std::string(experiment.columns[i].name), "N"});
  }
  if (curves.empty()) return curves;
  std::vector<double> times_s;
  for (int i = 0; i <= kSteps; ++i) times_s.push_back(run.end_s * i / kSteps);
  for (const ModelEvent& event : run.events) times_s.push_back(event.time_s);
  std::ranges::sort(times_s);
  for (const double time_s : times_s) {
    const MotionSample sample = run.sample(time_s);
    for (std::size_t k = 0; k < columns.size(); ++k) {
      if (std::isnan(sample.values[columns[k]])) continue;
      curves[k].time_s.push_back(time_s);
      curves[k].value.push_back(sample.values[columns[k]]);
    }
  }
  return curves;
}

}  // namespace

std::optional<FittedMotion> fitted_motion(const Experiment& experiment, Settings fitted,
                                          double until_s) {
  if (const auto duration = find_symbol(fitted.symbols, "T")) fitted.numbers[*duration] = until_s;
  try {
    const Simulated run = experiment.simulate(fitted);
    return FittedMotion{run.end_s, distinct_events(run), forces_of(experiment, run), run.breakdown};
  } catch (const InputError&) {
    return std::nullopt;  // A fitted start whose balls overlap by a hair has no events to show.
  }
}

}  // namespace slipfit
