#include "app/model_run.h"

#include <optional>
#include <utility>

#include "acquisition/input_error.h"
#include "acquisition/tables/read_table.h"
#include "app/batch.h"
#include "app/capture_rate.h"
#include "app/pointing.h"
#include "app/rig_options.h"
#include "reports/simulation/fit_model.h"

namespace slipfit {
namespace {

ModelInput track_video(const Input& input, const Rig& rig, const AnalyzeOptions& options) {
  const auto video = open_video(input.path);
  if (options.balls.empty()) {
    throw InputError(input.path.string(), "no ball or marker was pointed at",
                     "Give each one's place in the first frame with --ball X,Y,RADIUS");
  }
  const std::optional<CaptureRate> rate = capture_rate(video->info(), rig);
  if (!rate) refuse_unknown_rate(video->info());
  const BallTracks balls =
      follow_balls(*video, options.balls, options.first_frame, options.last_frame);
  return model_input_of(balls, video->info(), rate->hz, input.name);
}

}  // namespace

Run run_model(const std::vector<Input>& inputs, const AnalyzeOptions& options) {
  if (options.overlay || !options.left_out.empty()) {
    throw InputError(options.overlay ? "--overlay" : "--exclude", "it serves only the ladder",
                     "Leave it out");
  }
  Run run{.rig = rig_from(without_symbols(options.rig))};
  const ModelFitRequest request{.model = options.model,
                                .settings = symbol_settings(options.rig),
                                .fit = options.fit,
                                .rig = run.rig,
                                .rate_hz = options.rig.frame_rate_hz};
  check_request(request);

  std::vector<std::optional<ModelInput>> read(inputs.size());
  const auto read_one = [&](std::size_t i, const std::string& /*sha256*/, const Progress&) {
    read[i] = is_table_file(inputs[i].path)
                  ? read_model_table(request, inputs[i].path, inputs[i].name)
                  : track_video(inputs[i], run.rig, options);
  };
  run.provenance.inputs = run_batch(inputs, read_one, options.progress);

  std::vector<ModelInput> tracks;
  for (std::optional<ModelInput>& track : read) {
    if (track) tracks.push_back(std::move(*track));
  }
  run.analysis = analyze_model(request, std::move(tracks));
  return run;
}

}  // namespace slipfit
