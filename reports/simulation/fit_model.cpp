#include "reports/simulation/fit_model.h"

#include <fmt/core.h>

#include "acquisition/input_error.h"
#include "calibration/rigs/analyze_tracks.h"
#include "calibration/rigs/model_inputs.h"
#include "calibration/rigs/registry.h"
#include "calibration/rigs/track_table.h"
#include "reports/simulation/model_values.h"

namespace slipfit {
namespace {

const ModelDefinition& fitted_model(const ModelFitRequest& request) {
  const ModelDefinition& model = find_model(request.model);
  if (model.track != nullptr) return model;
  throw InputError("--model", fmt::format("the {} is not fitted to a plain track", model.name),
                   "Leave out --model and --fit");
}

// What the rig says of the camera and the ruler, where it says anything.
void take_uncertainties(const Rig& rig, MeasuredTrack& track) {
  if (const auto& rate = rig.camera.frame_rate_hz) track.clock_u = rate->u / rate->value;
  if (track.scaled_unit != "m") return;
  if (!rig.ruler.scale.u_is_default) track.scale_u = rig.ruler.scale.u / rig.ruler.scale.value;
  for (MeasuredChannel& channel : track.channels) {
    for (auto& value : channel.values) {
      if (value && channel.unit == "m") *value *= rig.ruler.scale.value;
    }
  }
}

}  // namespace

void check_request(const ModelFitRequest& request) {
  const Settings settings = settings_for(fitted_model(request), request.rig, request.settings);
  for (const std::string& name : request.fit) {
    static_cast<void>(require_symbol(settings.symbols, name, "--fit"));
  }
}

ModelInput read_model_table(const ModelFitRequest& request, const std::filesystem::path& path,
                            const std::string& source) {
  TrackTableOptions options{request.rig.table, request.rate_hz};
  const auto& stated_rate = request.rig.camera.frame_rate_hz;
  if (!options.rate_hz && stated_rate) options.rate_hz = stated_rate->value;
  return track_in_table(fitted_model(request), read_named_columns(path, options.table), source,
                        options);
}

ModelInput model_input_of(const BallTracks& balls, const VideoInfo& video, double rate_hz,
                          const std::string& source) {
  PixelTracks pixels{.source = source, .findings = balls.findings};
  for (int frame = balls.range.first; frame <= balls.range.last; ++frame) {
    pixels.frames.push_back(frame);
    pixels.time_s.push_back(static_cast<double>(video.frames[frame].tick) / rate_hz);
  }
  for (const auto& ball : balls.points) {
    auto& centres = pixels.points.emplace_back();
    for (const auto& point : ball) {
      centres.push_back(point ? std::optional(point->centre) : std::nullopt);
    }
  }
  return pixels;
}

Analysis analyze_model(const ModelFitRequest& request, std::vector<ModelInput> inputs) {
  const ModelDefinition& model = fitted_model(request);
  const Settings settings = settings_for(model, request.rig, request.settings);
  std::vector<MeasuredTrack> tracks =
      measured_tracks(model, settings, request.fit, std::move(inputs));
  for (MeasuredTrack& track : tracks) take_uncertainties(request.rig, track);
  return analyze_tracks(model, settings, request.fit, tracks);
}

}  // namespace slipfit
