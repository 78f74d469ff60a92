#include "calibration/rigs/fit/analyze_model.h"

#include <algorithm>
#include <cmath>

#include "base/input_error.h"
#include "base/parallel.h"
#include "calibration/inference/distributions.h"
#include "calibration/inference/estimate.h"
#include "calibration/inference/pooling.h"
#include "calibration/inference/verdict.h"
#include "calibration/rigs/fit/analyze_track.h"
#include "calibration/rigs/fit/model_inputs.h"

namespace slipfit {
namespace {

// The rig's errors move every track's value together, so they are averaged, not averaged away.
std::vector<BudgetLine> shared_lines(const std::vector<const TrackValue*>& values,
                                     const std::vector<double>& weights) {
  std::vector<BudgetLine> lines;
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (BudgetLine line : values[i]->shared) {
      line.contribution *= weights[i];
      const auto known = std::ranges::find(lines, line.input, &BudgetLine::input);
      if (known == lines.end()) {
        lines.push_back(std::move(line));
      } else {
        known->contribution += line.contribution;
      }
    }
  }
  return lines;
}

void add_pooled(const Symbol& symbol, const std::vector<const TrackValue*>& values,
                Analysis& analysis) {
  std::vector<OwnValue> own;
  for (const TrackValue* value : values) own.push_back({value->value, value->u_own});
  const Pooled pooled = values.size() > 1
                            ? pool(own)
                            : Pooled{.value = own[0].value,
                                     .weights = {1.0},
                                     .u_within = own[0].u,
                                     .degrees_of_freedom = values[0]->degrees_of_freedom};
  std::vector<BudgetLine> lines = shared_lines(values, pooled.weights);
  lines.push_back({.input = "tracking", .contribution = pooled.u_within});
  lines.push_back({.input = "scatter", .contribution = pooled.u_between});
  double u = 0.0;
  for (const BudgetLine& line : lines) u = std::hypot(u, line.contribution);
  const VariancePart own_part[] = {{pooled.u(), pooled.degrees_of_freedom}};
  const double degrees_of_freedom = effective_degrees_of_freedom(u, own_part);
  analysis.parameters.push_back(estimate_of(symbol, pooled.value, u, degrees_of_freedom));
  if (analysis.parameters.size() > 1) return;
  analysis.budget = ranked_budget(std::move(lines));
  analysis.degrees_of_freedom = degrees_of_freedom;
  if (pooled.scatters) {
    analysis.findings.push_back(
        {.kind = FindingKind::scatter, .figures = {{"between_launch_sd", pooled.between_sd}}});
  }
}

JudgedTrack refused_run(const ModelInput& run, const InputError& error) {
  const std::string source = std::visit([](const auto& input) { return input.source; }, run);
  return {.launch = {.source = source, .pooled = false},
          .findings = {{.kind = FindingKind::not_fitted,
                        .subject = error.cause() + ". " + error.remedy(),
                        .source = source}}};
}

}  // namespace

Analysis analyze_model(const FitRequest& request, std::vector<ModelInput> inputs) {
  const std::vector<ModelInput> runs = whole_runs(request, std::move(inputs));
  std::vector<JudgedTrack> judged(runs.size());
  std::vector<std::optional<InputError>> errors(runs.size());
  parallel_for(runs.size(), [&](std::size_t i) {
    try {
      judged[i] = analyze_track(request, measured_track(request, runs[i]));
    } catch (const InputError& error) {
      errors[i] = error;
      judged[i] = refused_run(runs[i], error);
    }
  });
  if (std::ranges::all_of(errors, &std::optional<InputError>::has_value)) throw *errors.at(0);

  Analysis analysis{.model = std::string(request.model.name)};
  std::vector<std::size_t> order;
  std::map<std::size_t, std::vector<const TrackValue*>> values;
  for (std::size_t i = 0; i < judged.size(); ++i) {
    judged[i].launch.name = std::to_string(i + 1);
    analysis.launches.push_back(std::move(judged[i].launch));
    for (Check& check : judged[i].checks) analysis.checks.emplace_back(std::move(check)).launch = i;
    for (Finding& finding : judged[i].findings) {
      analysis.findings.emplace_back(std::move(finding)).launch = i;
    }
    for (const TrackValue& value : judged[i].wanted) {
      if (!values.contains(value.symbol)) order.push_back(value.symbol);
      values[value.symbol].push_back(&value);
    }
  }
  for (const std::size_t symbol : order) {
    add_pooled(request.model.symbols[symbol], values[symbol], analysis);
  }
  analysis.verdict = verdict_from(analysis.launches);
  return analysis;
}

}  // namespace slipfit
