#include "tracking/mirror_ball/cell_template.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <opencv2/core.hpp>

#include "base/statistics.h"

namespace slipfit {
namespace {

constexpr std::size_t kMinCellSamples = 10;
constexpr double kMinVariance = 0.01;  // In grey levels squared: rounding leaves about this.

// A column for each member of the basis: its value, and its slopes along a and b.
using Members = cv::Matx34d;

// Gram-Schmidt on the values, which the slopes follow. Returns the length that the template had.
double make_orthonormal(std::vector<Members>& samples) {
  double contrast = 0.0;
  for (int member = 0; member < Members::cols; ++member) {
    cv::Matx14d products;
    for (const Members& sample : samples) products += sample.row(0) * sample(0, member);
    const double length = std::sqrt(products(member));
    const double inverse = length > 1e-3 ? 1 / length : 0.0;
    cv::Matx44d mixing = cv::Matx44d::eye();
    mixing(member, member) = inverse;
    for (int later = member + 1; later < Members::cols; ++later) {
      mixing(member, later) = -products(later) * inverse * inverse;
    }
    for (Members& sample : samples) sample = sample * mixing;
    if (member == 1) contrast = length;
  }
  return contrast;
}

}  // namespace

std::size_t planes_of(const TemplateLayout& layout) {
  return std::ranges::max(layout, {}, &TemplatePart::plane).plane + 1;
}

CellTemplate::Cell CellTemplate::make_cell(const ColourPlanes& image, const TemplatePart& part,
                                           const std::vector<cv::Point>& places) const {
  std::vector<Members> members(places.size(), Members(1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
  int member = 0;
  for (const cv::Mat1f& picture : {image[part.plane], part.shapes[0], part.shapes[1]}) {
    ++member;
    for (std::size_t i = 0; !picture.empty() && i < places.size(); ++i) {
      const auto [x, y] = places[i];
      members[i](0, member) = picture(y, x);
      members[i](1, member) = 0.5 * per_radius_ * (picture(y, x + 1) - picture(y, x - 1));
      members[i](2, member) = 0.5 * per_radius_ * (picture(y + 1, x) - picture(y - 1, x));
    }
  }
  Cell cell{.plane = part.plane, .weight = part.weight, .contrast = make_orthonormal(members)};
  cv::Matx<float, 6, 4> mimicked;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const cv::Matx34f sample = members[i];
    cell.samples.push_back(
        {places[i], cv::Vec4f(sample.val), Slopes(sample.get_minor<2, 3>(1, 1).val)});
    mimicked += cell.samples[i].slopes * cell.samples[i].basis.t();
  }
  for (Sample& sample : cell.samples) {
    sample.slopes -= mimicked * sample.basis;
    cell.products += sample.slopes * sample.slopes.t();
  }
  return cell;
}

CellTemplate::CellTemplate(const ColourPlanes& image, const PatchGrid& grid,
                           const TemplateLayout& layout)
    : per_radius_(grid.per_radius) {
  for (const TemplatePart& part : layout) {
    std::map<int, std::vector<cv::Point>> cells;
    for (int y = 1; y < grid.size().height - 1; ++y) {
      for (int x = 1; x < grid.size().width - 1; ++x) {
        if (const auto name = part.cell_of(grid.place(x, y))) cells[*name].emplace_back(x, y);
      }
    }
    for (const auto& [name, places] : cells) {
      if (places.size() < kMinCellSamples) continue;
      Cell cell = make_cell(image, part, places);
      // A grey video's colour planes are blank.
      if (cell.contrast > std::sqrt(kMinVariance)) cells_.push_back(std::move(cell));
    }
  }
}

Alignment CellTemplate::step_from(const ColourPlanes& image, const MirrorFlow& flow,
                                  double angle_rad, cv::Point2d shift) const {
  const cv::Point2f offset = shift * per_radius_;
  std::vector<double> variances;
  std::vector<cv::Vec2d> pulls;
  std::vector<cv::Matx22d> normals;
  double product = 0.0;
  double seen_energy = 1e-9;
  double own_energy = 1e-9;
  for (const Cell& cell : cells_) {
    const cv::Mat1f& plane = image[cell.plane];
    const float level = plane(cell.samples.front().at);  // Taken off to spare the floats' digits.
    cv::Vec4f amounts;
    Slopes pull;
    float squares = 0.0F;
    for (const Sample& sample : cell.samples) {
      const float value = value_at(plane, flow.moved(sample.at, angle_rad) + offset) - level;
      amounts += sample.basis * value;
      pull += sample.slopes * value;
      squares += value * value;
    }
    const double unexplained = std::max(squares - amounts.dot(amounts), 0.0F);
    variances.push_back(unexplained / static_cast<double>(cell.samples.size()) + kMinVariance);
    // The cell's slopes are those of the basis, in the amounts that this picture holds.
    cv::Matx<float, 2, 6> mixing;
    for (int i = 0; i < 3; ++i) mixing(0, i) = mixing(1, 3 + i) = amounts[1 + i];
    pulls.emplace_back(mixing * pull);
    normals.emplace_back(mixing * cell.products * mixing.t());
    product += amounts[1] * cell.contrast;
    seen_energy += amounts[1] * amounts[1] + unexplained;
    own_energy += cell.contrast * cell.contrast;
  }

  const double usual_variance = median_of(variances);
  cv::Matx22d normal = cv::Matx22d::eye() * 1e-6;
  cv::Vec2d pull;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const double weight = cells_[i].weight / (variances[i] + usual_variance);
    normal += normals[i] * weight;
    pull += pulls[i] * weight;
  }
  const cv::Matx22d covariance = normal.inv();
  return {shift - cv::Point2d(covariance * pull), std::sqrt(covariance(0, 0)),
          product / std::sqrt(seen_energy * own_energy)};
}

Alignment CellTemplate::align(const ColourPlanes& image, const MirrorFlow& flow, double angle_rad,
                              cv::Point2d start) const {
  constexpr int kMaxSteps = 10;
  constexpr double kLongestStep = 0.06;
  constexpr double kSettled = 1e-3;
  Alignment alignment{start};
  for (int i = 0; i < kMaxSteps; ++i) {
    const cv::Point2d from = alignment.shift;
    alignment = step_from(image, flow, angle_rad, from);
    const double length = cv::norm(alignment.shift - from);
    if (length < kSettled) break;
    alignment.shift = from + (alignment.shift - from) * std::min(kLongestStep / length, 1.0);
  }
  return alignment;
}

double CellTemplate::rms_slope() const {
  double squares = 0.0;
  double count = 0.0;
  for (const Cell& cell : cells_) {
    squares += cell.products(0, 0) * cell.contrast * cell.contrast;
    count += static_cast<double>(cell.samples.size());
  }
  return std::sqrt(squares / std::max(count, 1.0));
}

}  // namespace slipfit
