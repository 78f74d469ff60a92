#include "app/ladder_input.h"

#include <utility>

#include "acquisition/config/rig_file.h"
#include "acquisition/tables/read_table.h"
#include "app/capture_rate.h"
#include "app/measurement_store.h"
#include "app/rig_options.h"
#include "base/input_error.h"
#include "calibration/ladder/capture_rate.h"
#include "experiments/ladder/expected_motion.h"
#include "tracking/measure_recording.h"

namespace slipfit {
namespace {

// An earlier run's launch keeps its rig, unless the user gives another. If it was left out, it
// stays so.
Rig rig_for(const Input& input, const std::filesystem::path& source,
            const AnalyzeOptions& options) {
  RigOptions rig_options = options.rig;
  if (!rig_options.file) rig_options.file = input.stored_rig;
  Rig rig = rig_for_input(rig_options, source);
  if (options.rig.file && input.stored_rig) {
    for (Rig::Exclusion& exclusion : read_rig(input.stored_rig).exclusions) {
      rig.exclusions.push_back(std::move(exclusion));
    }
  }
  for (const ExcludedLaunch& launch : options.excluded) {
    rig.exclusions.push_back({launch.source, launch.launch, launch.reason});
  }
  return rig;
}

LadderInput read_table_input(const Input& input, const AnalyzeOptions& options) {
  LadderInput result;
  const Rig rig = rig_for(input, input.path, options);
  for (const Measurement& launch : read_measurements(input.path, ladder_table_request(rig))) {
    LaunchTrack track = to_launch_track(launch);
    // A launch's own table names the input that it was first measured from.
    const bool is_first_hand = track.source == input.path.filename().string();
    if (is_first_hand) track.source = input.name;
    Rig own_rig = is_first_hand ? rig : rig_for(input, track.source, options);
    result.launches.push_back({.measurement = to_measurement(track), .rig = std::move(own_rig)});
  }
  return result;
}

SuggestedRate rate_from_motion(const VideoSource& video, const Rig& rig, const Progress& progress) {
  if (!video.info().has_single_rate) return {};
  try {
    const MeasuredRecording recording = measure_recording(
        video, groove_options(rig, kProvisionalRateHz, RateSource::assumed), progress);
    return suggest_capture_rate({to_launch_track(recording.launches.front().measurement), rig});
  } catch (const InputError&) {
    return {};  // The missing rate comes first, and may be the cause.
  }
}

LadderInput read_video_input(const Input& input, const std::string& sha256,
                             const AnalyzeOptions& options, const Progress& progress) {
  const Rig rig = rig_for(input, input.path, options);
  const auto video = open_video(input.path);
  const std::optional<CaptureRate> rate = capture_rate(video->info(), rig);
  if (!rate) refuse_unknown_rate(video->info(), rate_from_motion(*video, rig, progress));
  const MeasureOptions measure_options = groove_options(rig, rate->hz, rate->source);

  std::optional<StoredMeasurement> stored;
  if (options.output_folder) stored.emplace(*options.output_folder, sha256, measure_options);
  std::optional<MeasuredRecording> recording;
  if (stored && options.reuse) recording = stored->load();
  if (!recording) {
    recording = measure_recording(*video, measure_options, progress);
    if (stored) stored->save(*recording);  // At once, so that an interrupted batch resumes here.
  }

  LadderInput result{.findings = std::move(recording->findings)};
  for (Finding& finding : result.findings) finding.source = input.name;
  for (auto& [measurement, evidence] : recording->launches) {
    LaunchTrack track = to_launch_track(measurement);
    track.source = input.name;
    for (Finding& finding : track.findings) finding.source = input.name;
    result.launches.push_back({to_measurement(track), rig, std::move(evidence)});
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
