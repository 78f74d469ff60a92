// Whatever can be found of a recording's first launch, for a user to check and correct.
#pragma once

#include <optional>
#include <string>

#include "acquisition/video/video_source.h"
#include "tracking/evidence.h"
#include "tracking/measure_options.h"

namespace slipfit {

struct RecordingSurvey {
  int launches = 0;                  // Found in the whole recording.
  std::optional<FrameRange> frames;  // Of the first, from just before its release to its landing.
  std::optional<Circle> release_led;
  std::optional<Circle> detach_led;
  std::optional<Circle> ball;  // At rest, in frames->first.
  std::optional<RulerEvidence> ruler;
  int ruler_frame = 0;  // The frame in which `ruler` is given.
  std::string error;    // Of the stage that failed; empty if the launch was measured.
};

// Does not throw for lack of a launch, a ball or a ruler.
// The frame rate only sets the pace of the search, so a guess within a factor of two will do.
[[nodiscard]] RecordingSurvey survey_recording(const VideoSource& video,
                                               const MeasureOptions& options);

}  // namespace slipfit
