// From pixels to metres, by a ruler in the image or two marks, without the lens's distortion and
// the camera's motion.
#pragma once

#include <variant>

#include "tracking/image/clip.h"
#include "tracking/image/rough_path.h"
#include "tracking/scene/line_scale.h"
#include "tracking/scene/plane_scale.h"
#include "tracking/scene/scene_options.h"

namespace slipfit {

// Both have position(), unit(), errors(), evidence() and findings(). A straight path gets a fitted
// camera if a ruler, or marks whose offsets are stated, lie along it.
using SceneCalibration = std::variant<PlaneScale, LineScale>;

// A few of the launch's frames will do for `clip`. Throws InputError, naming the remedy, if the
// options need more than the scene gives.
[[nodiscard]] SceneCalibration calibrate_scene(const Clip& clip, const RoughPath& path,
                                               const CameraMotion& motion,
                                               const SceneOptions& options);

}  // namespace slipfit
