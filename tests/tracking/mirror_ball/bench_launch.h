// The rendered `bench` launch with its truth, and other balls drawn into its scene.
#pragma once

#include <vector>

#include "tracking/mirror_ball/measure_ball.h"
#include "tracking/segmentation/ball_path.h"

namespace slipfit::testing {

struct KnownLaunch {
  Clip clip;
  double release_frame = 0.0;
  std::vector<Pixel> centres;  // The truth, for each of the clip's frames.
  std::vector<double> displacements_m;

  [[nodiscard]] std::optional<RoughPath> find(const std::optional<Circle>& hint = {}) const;
  [[nodiscard]] BallMeasurement measure() const;
  [[nodiscard]] double rms_error_mm(const BallMeasurement& measurement) const;
  // Takes out `count` frames from `first` on, and numbers the rest as if none were missing.
  void drop(int first, int count);
};

[[nodiscard]] const MeasureOptions& bench_options();
// Every second frame, which the caller may draw on.
[[nodiscard]] KnownLaunch bench_launch();

struct DrawnBall {
  bool is_matt = false;
  double lamp_distance_m = 1e6;
  double scratch_contrast = 0.0;  // The scratches turn with the rod.
  double lamp_gain_per_m = 0.0;   // One lamp grows brighter along the travel, until it clips.
};
[[nodiscard]] KnownLaunch drawn_launch(const DrawnBall& ball);

[[nodiscard]] bool has_finding(const BallMeasurement& measurement, FindingKind kind);

}  // namespace slipfit::testing
