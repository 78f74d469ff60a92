// Measures the camera's motion to a few hundredths of a pixel, at the depth of a body's path.
#pragma once

#include "tracking/image/clip.h"
#include "tracking/image/rough_path.h"
#include "tracking/stabilization/camera_motion.h"

namespace slipfit {

// From landmarks near the path. The reference frame is the clip's middle one.
[[nodiscard]] CameraMotion measure_camera_motion(const Clip& clip, const RoughPath& path);

}  // namespace slipfit
