// Reads the frames of tracked bodies once more, for the scene's calibration and for the evidence.
#pragma once

#include <cstddef>

#include "acquisition/video/video_source.h"
#include "base/measurement.h"
#include "tracking/evidence.h"
#include "tracking/image/clip.h"
#include "tracking/image/rough_path.h"

namespace slipfit {

struct BodyFootage {
  Clip samples;             // The luma of a few frames, spread over the path.
  LaunchEvidence evidence;  // Still without its ruler.
};

[[nodiscard]] BodyFootage read_body_footage(const VideoSource& video,
                                            const Measurement& measurement, const RoughPath& path,
                                            std::size_t max_evidence_bytes);

}  // namespace slipfit
