#include "tracking/launches/survey_recording.h"

#include "base/input_error.h"
#include "tracking/launches/measure_launch.h"
#include "tracking/launches/memory_lease.h"
#include "tracking/launches/scan_recording.h"
#include "tracking/launches/stretches.h"

namespace slipfit {
namespace {

void survey_launch(const VideoSource& video, const FoundLaunch& found, const Rig& rig,
                   double frame_rate_hz, RecordingSurvey& survey) {
  const VideoInfo& info = video.info();
  survey.frames = found.frames;
  survey.ball = {found.path.sightings.front().centre, found.path.radius_px};
  if (found.release) survey.release_led = found.release->place;
  if (found.detachment) survey.detach_led = found.detachment->place;

  const int decoders =
      decoders_within(kFrameBudgetBytes - kClipBudgetBytes, info.width, info.height);
  const MeasuredLaunch launch =
      measure_launch(video, found, plan_clip(info, found, rig, kClipBudgetBytes), rig,
                     {.frame_rate_hz = frame_rate_hz, .decoders = decoders})
          .launch;
  survey.ruler = launch.evidence.ruler;
  survey.ruler_frame = launch.evidence.overview.frame;
  for (const TrackPoint& point : launch.track.points) {
    if (!point.ball) continue;
    survey.frames->first = point.frame;
    survey.ball = point.ball;
    break;
  }
}

}  // namespace

RecordingSurvey survey_recording(const VideoSource& video, const Rig& rig, double frame_rate_hz) {
  RecordingSurvey survey;
  try {
    const Scan scan = scan_recording(video, rig, {.frame_rate_hz = frame_rate_hz});
    survey.launches = static_cast<int>(scan.launches.size());
    if (!scan.launches.empty()) {
      survey_launch(video, scan.launches.front(), rig, frame_rate_hz, survey);
      return survey;
    }
    if (!scan.without_ball.empty()) {
      const auto& [release, detachment] = scan.without_ball.front();
      survey.frames =
          within(frames_about(release.frame, detachment.frame, scan.settings), scan.searched);
      survey.release_led = release.place;
      survey.detach_led = detachment.place;
    }
    survey.error = no_launch_error(video.info(), scan).what();
  } catch (const InputError& error) {
    survey.error = error.what();
  }
  return survey;
}

}  // namespace slipfit
