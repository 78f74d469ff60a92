#include "app/ladder_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/batch.h"
#include "app/ladder_input.h"
#include "app/launch_choices.h"
#include "app/output_folder.h"
#include "app/overlays.h"
#include "app/repeats.h"
#include "app/rig_options.h"
#include "calibration/ladder/analyze_ladder.h"

namespace slipfit {
namespace {

void check_exclusions(const Run& run, const AnalyzeOptions& options) {
  for (const ExcludedLaunch& launch : options.excluded) {
    check_exclusion({launch.source, launch.launch}, run.records, "--exclude");
  }
  // The rig file may also speak of inputs that are not in this run.
  for (const Rig::Exclusion& exclusion : run.rig.exclusions) {
    const auto concerns = [&](const LaunchRecord& launch) {
      const auto is_source = [&](const InputRecord& input) {
        return input.name == launch.measurement.source;
      };
      return (exclusion.source.empty() || exclusion.source == launch.measurement.source) &&
             std::ranges::any_of(run.provenance.inputs, is_source);
    };
    if (options.rig.file && std::ranges::any_of(run.records, concerns)) {
      check_exclusion(exclusion, run.records, options.rig.file->string());
    }
  }
}

Vocabulary ladder_vocabulary(const Rig::Fit& fit) {
  const char* mu = fit.separate_friction   ? "friction at the floor"
                   : fit.law == "viscous"  ? "friction at low speed"
                   : fit.law == "stribeck" ? "friction at high speed"
                                           : "friction coefficient";
  return {.title = "Sphere-groove ladder",
          .body = "ball",
          .time_origin = "release",
          .meanings = {{"mu", mu},
                       {"mu_wall", "friction at the wall"},
                       {"xi", "lower ball's distance from the wall"},
                       {"N1", "floor reaction"},
                       {"N2", "wall reaction"}},
          .detachment_curve = "N2",
          .listed_keys = {"launch.angle_deg"}};
}

}  // namespace

Run run_ladder(const std::vector<Input>& inputs, const AnalyzeOptions& options,
               std::vector<OutputFile>& files) {
  Run run{.rig = rig_from(options.rig)};
  if (options.rig.file) check_overrides(*options.rig.file, inputs);
  std::vector<LadderInput> read(inputs.size());
  const auto read_one = [&](std::size_t i, const std::string& sha256, const Progress& progress) {
    read[i] = read_ladder_input(inputs[i], sha256, options, progress);
  };
  run.provenance.inputs = run_batch(inputs, read_one, options.progress);

  std::vector<LadderLaunch> launches;
  std::vector<Finding> findings;
  std::vector<std::size_t> input_of;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    LadderInput& input = read[i];
    for (LaunchRecord& record : input.launches) {
      launches.push_back({to_launch_track(record.measurement), record.rig});
      run.records.push_back(std::move(record));
      input_of.push_back(i);
    }
    findings.insert(findings.end(), input.findings.begin(), input.findings.end());
  }
  check_exclusions(run, options);
  exclude_repeats(launches, input_of);
  if (!options.rig.file) {
    const auto is_stored = [](const Input& input) { return input.stored_rig.has_value(); };
    const auto had_rig_file = [](const Input& input) {
      return input.stored_rig && !is_assumed(*input.stored_rig);
    };
    if (std::ranges::all_of(inputs, is_stored)) run.rig = run.records.front().rig;
    if (!std::ranges::all_of(inputs, had_rig_file)) {
      findings.push_back({.kind = FindingKind::assumed_rig});
    }
  }

  run.analysis = analyze_ladder(launches);
  run.analysis.vocabulary = ladder_vocabulary(run.rig.fit);
  run.analysis.findings.insert(run.analysis.findings.end(), findings.begin(), findings.end());
  if (options.overlay && options.output_folder) files = make_overlays(run, inputs, input_of);
  return run;
}

}  // namespace slipfit
