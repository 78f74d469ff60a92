// The background model: each pixel's interquartile mean over frames of a launch.
#pragma once

#include <opencv2/core/mat.hpp>

#include "tracking/image/clip.h"
#include "tracking/image/rough_path.h"
#include "tracking/stabilization/camera_motion.h"

namespace slipfit {

inline constexpr int kBackgroundSamples = 16;

// The luma of the reference frame without what moves: CV_32FC1, as large as the clip's region. The
// clip's frames need not be consecutive.
[[nodiscard]] cv::Mat background_luma(const Clip& clip, const RoughPath& path,
                                      const CameraMotion& motion);

}  // namespace slipfit
