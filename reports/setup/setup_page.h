// The page of `slipfit setup`: frames with what was found, to correct by clicking.
#pragma once

#include <string>

#include "acquisition/video/video_source.h"
#include "reports/setup/rig_draft.h"
#include "tracking/recording/survey_recording.h"

namespace slipfit {

// One self-contained HTML document, which hands back `file` with the user's corrections.
// `video_name` is the name under which the rig file knows the video.
[[nodiscard]] std::string setup_page_html(const VideoSource& video, const std::string& video_name,
                                          const RecordingSurvey& survey,
                                          const RigFileContents& file);

}  // namespace slipfit
