// Turns the ball's pixels into metres along the groove, by a camera that is fitted to the ruler.
//
//   const RulerSurvey survey = survey_ruler(clip, path, rig);  // Once: this reads the frames.
//   const LineScale rough(survey);                           // Enough to measure the ball.
//   const LineScale scale(survey, measured_centres);         // A fit takes a few milliseconds.
//
// Frames are numbered as in the video, and pixels are those of the whole picture in that frame:
// the camera's sway is taken out here.
#pragma once

#include <memory>
#include <opencv2/core/matx.hpp>
#include <span>
#include <vector>

#include "base/finding.h"
#include "tracking/evidence.h"
#include "tracking/image/clip.h"
#include "tracking/image/rough_path.h"
#include "tracking/measure_options.h"
#include "tracking/stabilization/camera_motion.h"

namespace slipfit {

struct RulerScene;
struct CameraFit;

struct RulerSurvey {
  CameraMotion motion;

  std::shared_ptr<const RulerScene> scene;
};

// Throws InputError, naming hints.ruler_marks, if there is neither a ruler nor that hint.
[[nodiscard]] RulerSurvey survey_ruler(const Clip& clip, const RoughPath& path,
                                       const MeasureOptions& options);

class LineScale {
 public:
  // From the ruler and the rough path alone: radii are good to about 2 %.
  explicit LineScale(const RulerSurvey& survey);
  // With the ball's measured centres too. `across_u_px` is the standard uncertainty of the error
  // that they share, across the groove.
  LineScale(const RulerSurvey& survey, std::span<const PathPoint> centres,
            double across_u_px = 0.7);

  // Of the ball whose centre is seen at `centre`. Grows in the direction of travel, from any
  // origin.
  [[nodiscard]] double along_m(int frame, Pixel centre) const;
  // Where the centre is seen when the ball is there: the inverse of along_m().
  [[nodiscard]] Pixel centre_at(int frame, double along_m) const;
  // From the camera to the ball's centre: the ball subtends asin(radius / distance).
  [[nodiscard]] double distance_m(int frame, Pixel centre) const;
  // Focal length * ball's radius / depth.
  [[nodiscard]] double ball_radius_px(int frame, Pixel centre) const;

  // The unit vector towards what `pixel` shows, free of lens distortion and motion, in the
  // reference camera's axes: x to the right, y down, z ahead.
  [[nodiscard]] cv::Vec3d ray(int frame, Pixel pixel) const;
  // The inverse of ray(), for a vector of any length.
  [[nodiscard]] Pixel pixel(int frame, const cv::Vec3d& ray) const;
  // The unit vector of the ball's travel, in the same axes.
  [[nodiscard]] cv::Vec3d travel_direction() const;
  [[nodiscard]] double focal_px() const;

  // Relative standard uncertainty of a displacement, the rig's ruler offsets included.
  [[nodiscard]] double scale_u() const;
  // The same, of distance_m().
  [[nodiscard]] double distance_u() const;
  [[nodiscard]] RulerEvidence evidence(int frame) const;
  // Any of camera_moved, no_ruler_offset, ruler_offset_mismatch and scale_from_marks.
  [[nodiscard]] std::vector<Finding> findings() const;

 private:
  RulerSurvey survey_;
  std::shared_ptr<const CameraFit> fit_;
};

}  // namespace slipfit
