// The camera fit's unknowns, and what is known of each before the image is seen: what cameras and
// labs are like, and the rig file.
#pragma once

#include <array>

#include "tracking/scene/camera_fit.h"

namespace slipfit {

enum CameraUnknown {
  kLogFocal,
  kCentreX,  // From the image's middle or the calibration's centre, in half diagonals.
  kCentreY,
  kRadial1,
  kRadial2,  // Beyond what undoes a purely cubic distortion.
  kOriginX,  // Where the ruler's x = 0 is seen, in the same way.
  kOriginY,
  kLogScale,    // Focal length over depth there, in px/mm.
  kRoll,        // The ruler's direction in the image,
  kYaw,         // and out of it.
  kElevation,   // Of the camera, about the ruler.
  kHiddenEdge,  // From the graduated edge up the image to the edge that is seen, in px.
  kToward,      // The rig's offset, in mm.
  kAbove,
  kSkew,        // Between the groove and the ruler, in the ruler's plane.
  kPrintSlant,  // Of ticks against the edge's normal, which digits beside them also feign.
};
inline constexpr int kUnknowns = kPrintSlant + 1;

struct CameraPrior {
  double value = 0.0;
  double u = 0.0;  // 0: none.
  bool has_heavy_tails = false;

  [[nodiscard]] double residual(double x) const;  // In sigmas.
};

[[nodiscard]] CameraPrior log_focal_prior(cv::Size image,
                                          const std::optional<LensCalibration>& lens);
[[nodiscard]] std::array<CameraPrior, kUnknowns> priors_for(const RulerView& view);

// The unit of the unknowns.
[[nodiscard]] double half_diagonal_px(const RulerView& view);

}  // namespace slipfit
