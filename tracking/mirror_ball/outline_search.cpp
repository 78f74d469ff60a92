#include <cmath>
#include <limits>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "acquisition/config/rig.h"
#include "tracking/mirror_ball/outline.h"

namespace slipfit {
namespace {

// The products aa, ab and bb of the relative gradients per radius, summed over the planes.
using Structure = std::array<cv::Mat1f, 3>;

Structure structure_of(const ColourPlanes& image, const PatchGrid& grid) {
  constexpr double kGradientSmoothing = 0.035;
  constexpr double kColourWeight = 1.7;
  constexpr int kGrooveColumns = 6;
  const cv::Mat1f light =
      image[0] + 0.15 * cv::mean(image[0])[0] + 1.0;  // Tames the shadows' noise.
  ColourPlanes relative{{{}, image[1] / light * kColourWeight, image[2] / light * kColourWeight}};
  cv::log(light, relative[0]);
  Structure sums;
  for (cv::Mat1f& sum : sums) sum = cv::Mat1f::zeros(grid.size());
  for (cv::Mat1f& plane : relative) {
    cv::GaussianBlur(plane, plane, {}, kGradientSmoothing * grid.per_radius);
    cv::Mat1f along, across;
    cv::Sobel(plane, along, CV_32F, 1, 0, 1, grid.per_radius / 2.0);
    cv::Sobel(plane, across, CV_32F, 0, 1, 1, grid.per_radius / 2.0);
    for (int y = 0; y < across.rows; ++y) {  // The groove's own edges run through the patch.
      across.row(y) -= cv::mean(across.row(y).colRange(across.cols - kGrooveColumns, across.cols));
    }
    sums[0] += along.mul(along);
    sums[1] += along.mul(across);
    sums[2] += across.mul(across);
  }
  return sums;
}

// From ahead (0) through down (90): the arcs that neither the lip nor the rod hides.
std::vector<cv::Point2f> visible_directions() {
  std::vector<cv::Point2f> directions;
  for (int degrees = -100; degrees <= 170; degrees += 5) {
    if (degrees > 40 && degrees < 135) continue;
    directions.emplace_back(
        cv::Point2d(std::cos(degrees * kRadiansPerDegree), std::sin(degrees * kRadiansPerDegree)));
  }
  return directions;
}

// High where the gradient is radial all along the circle, and there is little just outside it.
// Logarithms let a faint, whole outline beat a strong, partial one.
double circle_score(const Structure& structure, const std::vector<cv::Point2f>& directions,
                    cv::Point2f centre, float radius) {
  constexpr float kNoise = 0.1F;
  constexpr float kOutside = 1.1F;
  double radial = 1.0;
  double stray = 1.0;
  for (const cv::Point2f& way : directions) {
    const cv::Point2f on = centre + way * radius;
    const cv::Point2f outside = centre + way * (radius * kOutside);
    const float aa = value_at(structure[0], on);
    const float bb = value_at(structure[2], on);
    const float across_rim =
        aa * way.x * way.x + 2 * value_at(structure[1], on) * way.x * way.y + bb * way.y * way.y;
    radial *= across_rim + kNoise;
    stray *= (aa + bb - across_rim + kNoise) *
             (value_at(structure[0], outside) + value_at(structure[2], outside) + kNoise);
  }
  return std::log(radial) - 0.52 * std::log(stray);
}

}  // namespace

OutlineMatch search_outline(const ColourPlanes& image, const PatchGrid& grid, cv::Point2d near,
                            double reach) {
  const Structure structure = structure_of(image, grid);
  const std::vector<cv::Point2f> directions = visible_directions();
  const int steps = cvRound(reach * grid.per_radius);
  OutlineMatch best{near, -std::numeric_limits<double>::infinity()};
  for (int y = -steps; y <= steps; ++y) {
    for (int x = -steps; x <= steps; ++x) {
      const cv::Point2d place = near + cv::Point2d(x, y) / grid.per_radius;
      const double score = circle_score(structure, directions, grid.sample(place),
                                        static_cast<float>(grid.per_radius));
      if (score > best.score) best = {place, score};
    }
  }
  return best;
}

}  // namespace slipfit
