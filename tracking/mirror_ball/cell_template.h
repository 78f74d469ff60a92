// Finds how far a part of the ball's picture has shifted, to a small fraction of a pixel.
//
// The part is cut into cells, and each cell has its own brightness and contrast. So flicker,
// shadows and a changing background shift nothing, and a cell that is hidden or has changed counts
// for less.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "tracking/mirror_ball/ball_view.h"
#include "tracking/mirror_ball/mirror_flow.h"

namespace slipfit {

struct TemplatePart {
  std::size_t plane = 0;
  // The cell that a place belongs to, if any: any number that its cell shares with no other.
  std::function<std::optional<int>(cv::Point2d place)> cell_of;
  // Pictures that move with the template, and of which each cell may hold any amount. Or empty.
  std::array<cv::Mat1f, 2> shapes;
  double weight = 1.0;
};
using TemplateLayout = std::vector<TemplatePart>;

// How many of a patch's planes the layout needs.
[[nodiscard]] std::size_t planes_of(const TemplateLayout& layout);

// Lengths are in radii.
struct Alignment {
  cv::Point2d shift;
  double sigma = 0.0;  // Of shift.x, as if the samples' errors were independent.
  double match = 0.0;  // The correlation with the template.
};

class CellTemplate {
 public:
  CellTemplate(const ColourPlanes& image, const PatchGrid& grid, const TemplateLayout& layout);

  // Of `patch`, which is seen from `angle_rad`, starting at `start`.
  [[nodiscard]] Alignment align(const ColourPlanes& image, const MirrorFlow& flow, double angle_rad,
                                cv::Point2d start) const;
  // One Gauss-Newton step from `shift`, with the match at `shift`.
  [[nodiscard]] Alignment step_from(const ColourPlanes& image, const MirrorFlow& flow,
                                    double angle_rad, cv::Point2d shift) const;
  // Along the travel, per radius, of what a change of brightness or contrast cannot mimic.
  [[nodiscard]] double rms_slope() const;

 private:
  using Slopes = cv::Vec<float, 6>;
  struct Sample {
    cv::Point at;
    cv::Vec4f basis;  // 1, the template and the two shapes, made orthonormal over the cell.
    Slopes slopes;    // Along a and b of the last three, per radius, less what the basis can mimic.
  };
  struct Cell {
    std::size_t plane = 0;
    double weight = 1.0;
    std::vector<Sample> samples;
    double contrast = 0.0;  // The pattern is `contrast` times its member of the basis.
    cv::Matx66f products;   // Of the slopes.
  };

  [[nodiscard]] Cell make_cell(const ColourPlanes& image, const TemplatePart& part,
                               const std::vector<cv::Point>& places) const;

  int per_radius_ = 0;
  std::vector<Cell> cells_;
};

}  // namespace slipfit
