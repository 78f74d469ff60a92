// Where to look for a ruler in a launch's background, and whether to trust what is found.
// The points are in pixels of the whole reference frame.
#pragma once

#include <optional>

#include "tracking/image/clip.h"
#include "tracking/image/rough_path.h"
#include "tracking/scene/ruler_points.h"
#include "tracking/scene/scene_options.h"
#include "tracking/stabilization/camera_motion.h"

namespace slipfit {

// Along a straight path; for any other, level or upright anywhere in the image.
[[nodiscard]] std::optional<RulerPoints> find_ruler(const Clip& clip, const RoughPath& path,
                                                    const CameraMotion& motion,
                                                    const SceneOptions& options);

// Between the user's marks. Empty also if its scale is not theirs: the marks then stand.
[[nodiscard]] std::optional<RulerPoints> find_ruler_at(const RulerPoints& marks, const Clip& clip,
                                                       const RoughPath& path,
                                                       const CameraMotion& motion);

}  // namespace slipfit
