#include "tracking/measure_recording.h"

#include <algorithm>
#include <string>

#include "base/input_error.h"
#include "tracking/recording/measure_groove.h"

namespace slipfit {
namespace {

MeasureOptions with_one_ball(MeasureOptions options, const std::string& source) {
  Rig::Hints& hints = options.hints;
  if (hints.bodies.empty()) return options;
  if (hints.bodies.size() > 1 || !hints.bodies.front().is_ball) {
    throw InputError(source, "only one ball is measured along a groove",
                     "Give the leading ball at rest with one --ball, and no --object");
  }
  hints.ball = Circle{hints.bodies.front().centre, hints.bodies.front().radius_px()};
  return options;
}

}  // namespace

MeasuredRecording measure_recording(const VideoSource& video, const MeasureOptions& options,
                                    const MeasureProgress& progress) {
  const VideoInfo& info = video.info();
  const MeasureProgress report = progress ? progress : [](double) {};
  MeasuredRecording recording =
      measure_groove(video, with_one_ball(options, info.path.string()), report);

  // Gaps are reported with the launch that they fall in; elsewhere they do no harm.
  std::erase_if(recording.findings,
                [](const Finding& finding) { return finding.kind == FindingKind::timestamp_gap; });
  const std::string source = info.path.filename().string();
  for (Finding& finding : recording.findings) finding.source = source;
  int number = 0;
  for (MeasuredLaunch& launch : recording.launches) {
    launch.measurement.source = source;
    launch.measurement.name = std::to_string(++number);
    launch.measurement.rate_source = options.rate_source;
  }
  return recording;
}

}  // namespace slipfit
