// Close-ups of the ball in each frame, and their averages.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tracking/mirror_ball/ball_view.h"
#include "tracking/mirror_ball/follow.h"
#include "tracking/mirror_ball/mirror_flow.h"

namespace slipfit {

inline constexpr PatchGrid kPatchGrid{24, 38, 31};

// Lengths are in radii.
struct BallPatch {
  std::size_t index = 0;  // Among the clip's frames.
  BallView view;
  ColourPlanes image;
  cv::Point2d centre;   // The ball's, in the patch.
  double along = 0.0;   // Of the patch's middle, on the groove.
  double travel = 0.0;  // Of the ball, since the first patches.
  double speed = 0.0;   // In a frame.
  double sigma = 0.0;   // Of centre.x.
};

// One for each frame of `track` in which the ball was seen, still without their patches.
[[nodiscard]] std::vector<BallPatch> plan_patches(const Clip& clip, const BallOptics& optics,
                                                  const RoughTrack& track);
// After a better camera fit. The patches stay as they are.
void update_views(std::span<BallPatch> patches, const Clip& clip, const BallOptics& optics);
// Sets each one's travel and speed from the centres.
void update_motion(std::span<BallPatch> patches);
[[nodiscard]] double whole_travel(std::span<const BallPatch> patches);

// Patches that are spread evenly over a stretch of the travel; at least one.
using PatchGroup = std::vector<const BallPatch*>;
[[nodiscard]] PatchGroup patches_between(std::span<const BallPatch> patches, double from_travel,
                                         double to_travel);
[[nodiscard]] double mean_travel(const PatchGroup& group);

// Smears slow patches until they look like fast ones.
struct Blur {
  double exposure = 0.0;   // As a share of the time between frames.
  double speed = 0.0;      // At which nothing more is added.
  double smoothing = 0.0;  // The standard deviation of a Gaussian on top, in samples.
};
// The standard deviation, in radii, of what the lens and the sampling do to a sharp edge.
[[nodiscard]] double softness_of(double radius_px);
// Over `length` radii along the travel, and by a Gaussian of `smoothing` samples.
[[nodiscard]] cv::Mat1f smeared(const cv::Mat1f& plane, double length, double smoothing);
// Only the first `planes` planes; with no smoothing, the patch as it is.
// Colours are relative to the luma, so shadows change them little.
[[nodiscard]] ColourPlanes blurred(const BallPatch& patch, const Blur& blur, std::size_t planes);

// In the middle view of `flow`, with the ball in the middle of `grid`, which is the patches' own.
[[nodiscard]] ColourPlanes average_of(const PatchGroup& group, const PatchGrid& grid,
                                      const MirrorFlow& flow, const Blur& blur,
                                      std::size_t planes = 3);

}  // namespace slipfit
