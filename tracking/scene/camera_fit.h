// Fits a camera, the ruler's plane and the ball's line in space to what the picture shows.
//
// The ruler alone gives the scale at the ruler, which is some 2 % off that at the ball. The ticks'
// convergence tells how the scale changes across the picture; the gap between the ball's line and
// the ruler's edge tells the camera's elevation; together they fix its distance.
#pragma once

#include <optional>
#include <vector>

#include "acquisition/config/rig.h"
#include "tracking/scene/calibration_file.h"
#include "tracking/scene/camera.h"
#include "tracking/scene/ruler_points.h"

namespace slipfit {

// In pixels of the reference frame, after any calibration's undistortion.
struct BallLine {
  std::vector<cv::Point2d> centres;  // A few, evenly spread from the start to the end.
  double shared_u_px = 0.0;          // Across the line.
  double scatter_px = 0.0;
};

// All that the fit knows beside the ball's line, in the same pixels.
struct RulerView {
  RulerPoints points;
  bool from_marks = false;  // `points` are only the user's two marks.
  cv::Point2d upward;       // The unit vector across the ball's line that points up in the lab.
  cv::Size picture;
  std::optional<LensCalibration> lens;
  Rig::Ruler offset;
  double ball_radius_mm = 0.0;
};

struct CameraFit {
  Camera camera;
  SpaceLine edge;  // From the ruler's x = 0.
  SpaceLine ball;
  double scale_u = 0.0;     // Relative, of the distance between the ball line's ends.
  double distance_u = 0.0;  // Relative, from the camera to the ball.
  double rms_px = 0.0;      // Of the ticks.
  double toward_camera_mm = 0.0;
  double above_mm = 0.0;
  // Set if the rig's offset puts the edge this far from where it is seen, and so was distrusted.
  std::optional<double> offset_mismatch_mm;

  bool is_flat = true;  // Otherwise the ruler stands upright.
};

// Tries the ruler both lying flat and standing upright.
[[nodiscard]] CameraFit fit_camera(const RulerView& view, const BallLine& ball);
// With a better ball line.
[[nodiscard]] CameraFit refit_camera(const RulerView& view, const BallLine& ball,
                                     const CameraFit& earlier);

}  // namespace slipfit
