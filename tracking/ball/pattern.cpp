#include "tracking/ball/pattern.h"

#include <cmath>
#include <map>
#include <opencv2/core.hpp>

#include "tracking/ball/robust.h"

namespace slipfit {
namespace {

constexpr std::size_t kLeastCellSamples = 10;
constexpr double kLeastVariance = 0.01;  // In grey levels squared: rounding leaves about this.
constexpr int kBasisSize = 4;

}  // namespace

struct Pattern::Step {
  cv::Point2d change;
  double sigma = 0.0;
  double match = 0.0;
};

Pattern::Cell Pattern::make_cell(const cv::Mat1f& plane, const std::vector<cv::Point>& samples,
                                 int per_radius, bool has_shading) {
  // Gram-Schmidt on the basis, which the two slopes then follow without joining it.
  using Row = cv::Vec<double, kBasisSize + 2>;
  std::vector<Row> rows;
  const double shading = has_shading ? 1.0 : 0.0;
  for (const cv::Point at : samples) {
    rows.emplace_back(1.0, shading * at.x, shading * at.y, plane(at),
                      0.5 * per_radius * (plane(at.y, at.x + 1) - plane(at.y, at.x - 1)),
                      0.5 * per_radius * (plane(at.y + 1, at.x) - plane(at.y - 1, at.x)));
  }
  Cell cell;
  for (int column = 0; column < kBasisSize; ++column) {
    Row products;
    for (const Row& row : rows) products += row * row[column];
    const double length = std::sqrt(products[column]);
    const double inverse = length > 1e-3 ? 1 / length : 0.0;
    for (Row& row : rows) {
      row[column] *= inverse;
      for (int later = column + 1; later < Row::channels; ++later) {
        row[later] -= row[column] * products[later] * inverse;
      }
    }
    cell.contrast = length;
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const cv::Vec2d slope(rows[i][kBasisSize], rows[i][kBasisSize + 1]);
    cell.samples.push_back({samples[i], cv::Vec4d(rows[i].val), slope});
    cell.normal += slope * slope.t();
  }
  return cell;
}

Pattern::Pattern(const Patch& patch, const PatchGrid& grid, const PatternLayout& layout)
    : per_radius_(grid.per_radius), luma_weight_(layout.luma_weight) {
  std::map<int, std::vector<cv::Point>> members;
  for (int y = 1; y < grid.size().height - 1; ++y) {
    for (int x = 1; x < grid.size().width - 1; ++x) {
      if (const auto cell = layout.cell_of(grid.place(x, y))) members[*cell].emplace_back(x, y);
    }
  }
  for (std::size_t plane = 0; plane < layout.planes; ++plane) {
    for (const auto& [name, samples] : members) {
      if (samples.size() < kLeastCellSamples) continue;
      Cell cell = make_cell(patch[plane], samples, grid.per_radius, layout.has_shading);
      cell.plane = plane;
      // A grey video's colour planes are blank.
      if (cell.contrast > std::sqrt(kLeastVariance)) cells_.push_back(std::move(cell));
    }
  }
}

Pattern::Step Pattern::step_from(const Patch& patch, const MirrorFlow& flow, double angle_rad,
                                 cv::Point2d shift) const {
  const cv::Point2f offset = shift * per_radius_;
  std::vector<double> variances;
  std::vector<cv::Vec2d> pulls;
  double product = 0.0;
  double seen_energy = 1e-9;
  double own_energy = 1e-9;
  for (const Cell& cell : cells_) {
    const cv::Mat1f& plane = patch[cell.plane];
    const float level = plane(cell.samples.front().at);  // Taken off to spare the floats' digits.
    cv::Vec4f parts;
    cv::Vec2f pull;
    float squares = 0.0F;
    for (const Sample& sample : cell.samples) {
      const float value = value_at(plane, flow.moved(sample.at, angle_rad) + offset) - level;
      parts += sample.basis * value;
      pull += sample.slope * value;
      squares += value * value;
    }
    const double unexplained = std::max(squares - parts.dot(parts), 0.0F);
    variances.push_back(unexplained / static_cast<double>(cell.samples.size()) + kLeastVariance);
    pulls.emplace_back(pull);
    product += parts[3] * cell.contrast;
    seen_energy += parts[3] * parts[3] + unexplained;
    own_energy += cell.contrast * cell.contrast;
  }

  const double usual_variance = median_of(variances);
  cv::Matx22d normal = cv::Matx22d::eye() * 1e-6;
  cv::Vec2d pull;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const double weight =
        (cells_[i].plane == 0 ? luma_weight_ : 1.0) / (variances[i] + usual_variance * 1.0);
    normal += cells_[i].normal * weight;
    pull += pulls[i] * weight;
  }
  constexpr double kLeastGain = 0.2;
  const double gain = std::max(product / own_energy, kLeastGain);
  const cv::Matx22d covariance = normal.inv();
  return {cv::Point2d(covariance * pull / -gain), std::sqrt(covariance(0, 0)) / gain,
          product / std::sqrt(seen_energy * own_energy)};
}

Alignment Pattern::align(const Patch& patch, const MirrorFlow& flow, double angle_rad,
                         cv::Point2d start) const {
  constexpr int kMostSteps = 10;
  constexpr double kLongestStep = 0.06;
  constexpr double kSettled = 3e-4;
  Alignment alignment{start};
  for (int i = 0; i < kMostSteps; ++i) {
    const Step step = step_from(patch, flow, angle_rad, alignment.shift);
    const double length = cv::norm(step.change);
    alignment = {alignment.shift + step.change * (kLongestStep / std::max(length, kLongestStep)),
                 step.sigma, step.match};
    if (length < kSettled) break;
  }
  return alignment;
}

double Pattern::match(const Patch& patch, const MirrorFlow& flow, double angle_rad,
                      cv::Point2d shift) const {
  return step_from(patch, flow, angle_rad, shift).match;
}

double Pattern::sharpness(std::size_t first_plane) const {
  double sum = 0.0;
  for (const Cell& cell : cells_) sum += cell.plane >= first_plane ? cell.normal(0, 0) : 0.0;
  return sum;
}

}  // namespace slipfit
