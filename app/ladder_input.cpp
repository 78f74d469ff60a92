#include "app/ladder_input.h"

#include <fmt/core.h>

#include <utility>

#include "acquisition/input_error.h"
#include "acquisition/tables/read_table.h"
#include "app/measurement_store.h"
#include "app/rig_options.h"
#include "tracking/launches/measure_recording.h"

namespace slipfit {
namespace {

// An earlier run's launch keeps its rig, unless the user gives another.
Rig rig_for(const Input& input, const std::string& name, const AnalyzeOptions& options) {
  RigOptions rig_options = options.rig;
  if (!rig_options.file) rig_options.file = input.stored_rig;
  Rig rig = rig_from(rig_options, name);
  for (const LeftOutLaunch& launch : options.left_out) {
    rig.exclusions.push_back({launch.source, launch.launch, launch.reason});
  }
  return rig;
}

LadderInput read_table_input(const Input& input, const AnalyzeOptions& options) {
  LadderInput result;
  for (LaunchTrack& track : read_launches(input.path, rig_for(input, input.name, options))) {
    // A launch's own table names the input that it was first measured from.
    if (track.source == input.path.filename().string()) track.source = input.name;
    Rig rig = rig_for(input, track.source, options);
    result.launches.push_back({.track = std::move(track), .rig = std::move(rig)});
  }
  return result;
}

[[noreturn]] void refuse_unknown_rate(const VideoSource& video) {
  const VideoInfo& info = video.info();
  if (!info.has_single_rate) {
    throw InputError(info.path.string(),
                     "its frames were not all taken at one rate (slow motion with a speed ramp)",
                     "Fetch the unedited original from the camera, or film at one rate; if the "
                     "launch lies wholly in the slowed part, give that part's rate with --fps");
  }
  const std::string cause =
      info.playback_rate_hz > 0.0
          ? fmt::format("it plays at {:.4g} frames/s, and does not say how fast it was filmed",
                        info.playback_rate_hz)
          : "it does not say how fast it was filmed";
  throw InputError(info.path.string(), cause, "Give the camera's capture rate with --fps");
}

LadderInput read_video_input(const Input& input, const std::string& sha256,
                             const AnalyzeOptions& options, const Progress& progress) {
  const Rig rig = rig_for(input, input.name, options);
  const auto video = open_video(input.path);
  const std::optional<CaptureRate> rate = capture_rate(video->info(), rig);
  if (!rate) refuse_unknown_rate(*video);
  const RecordingOptions recording_options{rate->hz, rate->source, progress};

  std::optional<StoredMeasurement> stored;
  if (options.output_folder) stored.emplace(*options.output_folder, sha256, rig, recording_options);
  std::optional<MeasuredRecording> recording;
  if (stored && options.reuse) recording = stored->load();
  if (!recording) {
    recording = measure_recording(*video, rig, recording_options);
    if (stored) stored->save(*recording);  // At once, so that an interrupted batch resumes here.
  }

  LadderInput result{.findings = std::move(recording->findings)};
  for (Finding& finding : result.findings) finding.source = input.name;
  for (auto& [track, evidence] : recording->launches) {
    track.source = input.name;
    for (Finding& finding : track.findings) finding.source = input.name;
    result.launches.push_back({std::move(track), rig, std::move(evidence)});
  }
  return result;
}

}  // namespace

LadderInput read_ladder_input(const Input& input, const std::string& sha256,
                              const AnalyzeOptions& options, const Progress& progress) {
  return is_table_file(input.path) ? read_table_input(input, options)
                                   : read_video_input(input, sha256, options, progress);
}

}  // namespace slipfit
