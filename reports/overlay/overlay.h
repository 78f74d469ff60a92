// A slowed video of one launch, with the measurement and the model drawn on.
#pragma once

#include <filesystem>

#include "acquisition/video/video_source.h"
#include "calibration/analysis.h"
#include "reports/run.h"

namespace slipfit {

// Writes an MP4 file that browsers play. `record` was measured from `video`. A launch that was not
// fitted is shown without the model.
void write_overlay(const VideoSource& video, const LaunchRecord& record, const LaunchResult& result,
                   const std::filesystem::path& path);

// The same with no fit and no evidence. Only `frame` and `bodies` need be filled in; the caption
// adds the first channels, and `time_s` if there is a frame rate.
void write_overlay(const VideoSource& video, const Measurement& measurement,
                   const std::filesystem::path& path);

}  // namespace slipfit
