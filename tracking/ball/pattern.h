// Finds how far a part of the ball's picture has shifted, to a small fraction of a pixel.
//
// The part is cut into cells, and each cell has its own brightness and contrast. So flicker,
// shadows and a changing background shift nothing, and a cell that is hidden or has changed counts
// for less.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "tracking/ball/ball_view.h"
#include "tracking/ball/mirror_flow.h"

namespace slipfit {

struct PatternLayout {
  // The cell that a place belongs to, if any: any number that its cell shares with no other.
  std::function<std::optional<int>(cv::Point2d place)> cell_of;
  std::size_t planes = 3;
  bool has_shading = false;  // Each cell's brightness may also slope.
  double luma_weight = 1.0;  // Against the colour planes.
};

// Lengths are in radii.
struct Alignment {
  cv::Point2d shift;
  double sigma = 0.0;  // Of shift.x, as if the samples' errors were independent.
  double match = 0.0;  // The correlation with the pattern.
};

class Pattern {
 public:
  Pattern(const Patch& patch, const PatchGrid& grid, const PatternLayout& layout);

  // Of `patch`, which is seen from `angle_rad`, starting at `start`.
  [[nodiscard]] Alignment align(const Patch& patch, const MirrorFlow& flow, double angle_rad,
                                cv::Point2d start) const;
  // The match at `shift`.
  [[nodiscard]] double match(const Patch& patch, const MirrorFlow& flow, double angle_rad,
                             cv::Point2d shift) const;
  // The sum of the squared slopes along the travel: how sharply the planes from `first_plane` on
  // fix shift.x.
  [[nodiscard]] double sharpness(std::size_t first_plane = 0) const;

 private:
  struct Sample {
    cv::Point at;
    // Over a cell, these are orthonormal: 1, a and b (or zeros), and the pattern itself.
    cv::Vec4f basis;
    cv::Vec2f slope;  // Of the pattern, per radius, less what the basis can mimic.
  };
  struct Cell {
    std::size_t plane = 0;
    std::vector<Sample> samples;
    double contrast = 0.0;  // The pattern is `contrast` times the last of the basis.
    cv::Matx22d normal;
  };
  struct Step;

  [[nodiscard]] static Cell make_cell(const cv::Mat1f& plane, const std::vector<cv::Point>& samples,
                                      int per_radius, bool has_shading);
  [[nodiscard]] Step step_from(const Patch& patch, const MirrorFlow& flow, double angle_rad,
                               cv::Point2d shift) const;

  int per_radius_ = 0;
  double luma_weight_ = 1.0;
  std::vector<Cell> cells_;
};

}  // namespace slipfit
