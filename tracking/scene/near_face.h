// The parallax between the point that a tracker follows on a solid body and the body's near face.
//
// The ruler's offset is measured to that face, but a template also holds the top and the ends,
// which lie farther away and so seem to travel less: 0.2 % for each millimetre at half a metre.
#pragma once

#include "acquisition/config/rig.h"
#include "base/geometry.h"
#include "tracking/image/clip.h"
#include "tracking/image/rough_path.h"
#include "tracking/scene/line_scale.h"

namespace slipfit {

// The fraction by which the face travels farther than `path`, from the texture in the face's
// middle. A plain face leaves what its size suggests. A few frames will do for `clip`.
[[nodiscard]] Uncertain near_face_parallax(const Clip& clip, const RoughPath& path,
                                           const Target& body, const LineScale& scale);

}  // namespace slipfit
