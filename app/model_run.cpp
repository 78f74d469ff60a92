#include "app/model_run.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "acquisition/tables/read_table.h"
#include "app/batch.h"
#include "app/capture_rate.h"
#include "app/launch_choices.h"
#include "app/pointing.h"
#include "app/rig_options.h"
#include "base/input_error.h"
#include "calibration/rigs/fit/analyze_model.h"
#include "calibration/rigs/fit/track_table.h"
#include "calibration/rigs/registry.h"

namespace slipfit {
namespace {

PixelTracks pixel_tracks_of(const BodyTracks& balls, const VideoInfo& video, double rate_hz,
                            const std::string& source) {
  PixelTracks pixels{.source = source, .findings = balls.findings};
  for (int frame = balls.range.first; frame <= balls.range.last; ++frame) {
    pixels.frames.push_back(frame);
    pixels.time_s.push_back(static_cast<double>(video.frames[frame].tick) / rate_hz);
  }
  for (const auto& ball : balls.points) {
    auto& centres = pixels.points.emplace_back();
    for (const auto& point : ball) {
      centres.push_back(point ? std::optional(point->body.centre) : std::nullopt);
    }
  }
  return pixels;
}

ModelInput track_video(const Input& input, const Rig& rig, const AnalyzeOptions& options) {
  const auto video = open_video(input.path);
  if (options.balls.empty()) {
    throw InputError(input.path.string(), "no ball or marker was pointed at",
                     "Give each one's place in the first frame with --ball X,Y,RADIUS");
  }
  const std::optional<CaptureRate> rate = capture_rate(video->info(), rig);
  if (!rate) refuse_unknown_rate(video->info());
  const BodyTracks balls =
      follow_balls(*video, options.balls, options.first_frame, options.last_frame);
  return pixel_tracks_of(balls, video->info(), rate->hz, input.name);
}

ModelInput read_track(const Input& input, const Rig& rig, const FitRequest& request,
                      const AnalyzeOptions& options) {
  FramesToFit frames;
  if (options.first_frame != 0) frames.first = options.first_frame;
  if (options.last_frame) frames.last = *options.last_frame;
  return track_in_table(request, read_named_columns(input.path, rig.table), input.name, frames);
}

// The same track counted twice would make the result look surer than it is.
bool refuse_if_copy(std::vector<InputRecord>& records, std::size_t index) {
  InputRecord& record = records[index];
  const auto first = std::ranges::find(records, record.sha256, &InputRecord::sha256);
  if (&*first == &record) return false;
  record.error = InputError(record.name, "it is a copy of " + first->name + ", and counts once",
                            "Leave it out of the inputs")
                     .what();
  return true;
}

// Such an input gave no results, like one that could not be read.
void record_unfitted(Run& run) {
  for (const Finding& finding : run.analysis.findings) {
    if (finding.kind != FindingKind::not_fitted) continue;
    const auto record = std::ranges::find_if(run.provenance.inputs, [&](const InputRecord& input) {
      return finding.source == input.name || finding.source.starts_with(input.name + " + ");
    });
    if (record != run.provenance.inputs.end())
      record->error = finding.source + ": " + finding.subject + ".";
  }
}

}  // namespace

Run run_model(const std::vector<Input>& inputs, const AnalyzeOptions& options) {
  if (options.overlay || !options.excluded.empty()) {
    throw OptionError("--overlay and --exclude serve only the ladder. Leave them out.");
  }
  Run run{.rig = rig_from(without_symbols(options.rig))};
  const FitRequest request =
      fit_request(find_model(options.model), symbol_settings(options.rig), options.fit, run.rig);

  if (options.rig.file) check_overrides(*options.rig.file, inputs);
  std::vector<std::optional<ModelInput>> read(inputs.size());
  const auto read_one = [&](std::size_t i, const std::string& /*sha256*/, const Progress&) {
    const Rig rig = rig_for_input(without_symbols(options.rig), inputs[i].path);
    read[i] = is_table_file(inputs[i].path) ? read_track(inputs[i], rig, request, options)
                                            : track_video(inputs[i], rig, options);
  };
  run.provenance.inputs = run_batch(inputs, read_one, options.progress);

  std::vector<ModelInput> tracks;
  for (std::size_t i = 0; i < read.size(); ++i) {
    if (read[i] && !refuse_if_copy(run.provenance.inputs, i)) tracks.push_back(std::move(*read[i]));
  }
  run.analysis = analyze_model(request, std::move(tracks));
  run.analysis.vocabulary = {.title = options.model, .launch = "track"};
  for (const LaunchResult& launch : run.analysis.launches) {
    Measurement fitted{.source = launch.source, .name = launch.name, .time_s = launch.time_s};
    for (std::size_t i = 0; i < fitted.rows(); ++i) fitted.frame.push_back(static_cast<int>(i));
    fitted.readout_share.resize(fitted.rows());
    for (const Channel& one : launch.channels)
      fitted.channels.push_back({one.name, one.unit, one.measured, one.sigma});
    run.records.push_back({fitted, run.rig});
  }
  record_unfitted(run);
  return run;
}

}  // namespace slipfit
