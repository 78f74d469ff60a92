// Aligns all frames of a track to one template that is learnt from them, so that nothing drifts.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tracking/targets/object_options.h"

namespace slipfit {

// The part of one frame about a body.
struct ObjectObservation {
  int frame = 0;
  BodyPose pose;         // Roughly.
  cv::Point2d velocity;  // In pixels a frame period.
  cv::Mat picture;       // Colour pictures, which begin at `origin`.
  cv::Mat background;
  cv::Point origin;
};

// The template and the poses are estimated in turn (congealing: Learned-Miller, "Data driven image
// models through continuous joint alignment", 2006). Pixels count by how steady they are on the
// body, so highlights, faces that come into view and fingers count little.
//
// The point of the body that is at the centre of the first observation's pose is the centre of each
// result. A result is empty where the track had left the body, or slipped on it.
[[nodiscard]] std::vector<std::optional<TemplateMatch>> align_jointly(
    std::span<const ObjectObservation> observations, cv::Size box, const ObjectOptions& options);

}  // namespace slipfit
