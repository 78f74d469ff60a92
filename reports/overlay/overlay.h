// A slowed video of one launch, with the measurement and the model drawn on.
#pragma once

#include <filesystem>

#include "acquisition/video/video_source.h"
#include "calibration/analysis.h"
#include "reports/run.h"

namespace slipfit {

// Writes an MP4 file that browsers play. `record` was measured from `video`, so it has evidence.
// A launch that was not fitted is shown without the model's ball.
void write_overlay(const VideoSource& video, const LaunchRecord& record, const LaunchResult& result,
                   const std::filesystem::path& path);

}  // namespace slipfit
