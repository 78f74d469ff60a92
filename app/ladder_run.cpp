#include "app/ladder_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "acquisition/input_error.h"
#include "app/batch.h"
#include "app/ladder_input.h"
#include "app/rig_options.h"
#include "calibration/ladder/analyze_ladder.h"

namespace slipfit {
namespace {

// A mistyped name would leave a spoiled launch in the result, with nothing said.
void check_left_out(const std::vector<LeftOutLaunch>& left_out,
                    const std::vector<LaunchRecord>& records) {
  for (const LeftOutLaunch& launch : left_out) {
    const auto matches = std::ranges::count_if(records, [&](const LaunchRecord& record) {
      return record.track.name == launch.launch &&
             (launch.source.empty() || record.track.source == launch.source);
    });
    if (matches == 1) continue;
    const LaunchTrack& example = records.front().track;
    throw InputError("--exclude",
                     fmt::format("{} launches are named \"{}\"{}", matches, launch.launch,
                                 launch.source.empty() ? "" : " in " + launch.source),
                     fmt::format("Name one as launches.csv does, as in --exclude \"{}:{}=REASON\"",
                                 example.source, example.name));
  }
}

}  // namespace

Run run_ladder(const std::vector<Input>& inputs, const AnalyzeOptions& options,
               std::vector<OutputFile>& /*files*/) {
  Run run{.rig = rig_from(options.rig)};
  std::vector<LadderInput> read(inputs.size());
  const auto read_one = [&](std::size_t i, const std::string& sha256, const Progress& progress) {
    read[i] = read_ladder_input(inputs[i], sha256, options, progress);
  };
  run.provenance.inputs = run_batch(inputs, read_one, options.progress);

  std::vector<LadderLaunch> launches;
  std::vector<Finding> findings;
  for (LadderInput& input : read) {
    for (LaunchRecord& record : input.launches) {
      launches.push_back({record.track, record.rig});
      run.records.push_back(std::move(record));
    }
    findings.insert(findings.end(), input.findings.begin(), input.findings.end());
  }
  check_left_out(options.left_out, run.records);
  if (!options.rig.file) {
    const auto has_rig = [](const Input& input) { return input.stored_rig.has_value(); };
    if (std::ranges::all_of(inputs, has_rig)) {
      run.rig = run.records.front().rig;
    } else {
      findings.push_back({.kind = FindingKind::assumed_rig});
    }
  }

  run.analysis = analyze_ladder(launches);
  run.analysis.findings.insert(run.analysis.findings.end(), findings.begin(), findings.end());
  return run;
}

}  // namespace slipfit
