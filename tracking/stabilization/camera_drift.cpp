#include "tracking/stabilization/camera_drift.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "base/statistics.h"
#include "tracking/image/colour_picture.h"
#include "tracking/image/robust.h"

namespace slipfit {
namespace {

using Feature = CameraDrift::Feature;

constexpr int kWorkingSidePx = 480;
constexpr int kCellsEachWay = 8;
constexpr int kCellCount = kCellsEachWay * kCellsEachWay;

// The strongest edges of each cell, so that no one thing in the image outvotes the rest.
std::vector<Feature> features_of(const cv::Mat_<float>& detail, std::span<const Circle> balls,
                                 int factor) {
  constexpr float kMinGradient = 1.0F;  // Grey levels a pixel; noise stays below, once smoothed.
  constexpr std::size_t kMaxInCell = 24;
  std::array<std::vector<Feature>, kCellCount> cells;
  for (int y = 2; y < detail.rows - 2; ++y) {
    for (int x = 2 + y % 2; x < detail.cols - 2; x += 2) {
      const cv::Point2f gradient(0.5F * (detail(y, x + 1) - detail(y, x - 1)),
                                 0.5F * (detail(y + 1, x) - detail(y - 1, x)));
      const auto is_near = [&](const Circle& ball) {
        const cv::Point2d centre = to_shrunk({ball.centre.x, ball.centre.y}, factor);
        return cv::norm(centre - cv::Point2d(x, y)) < 1.5 * ball.radius_px / factor + 4.0;
      };
      if (gradient.dot(gradient) < kMinGradient || std::ranges::any_of(balls, is_near)) continue;
      const int cell =
          y * kCellsEachWay / detail.rows * kCellsEachWay + x * kCellsEachWay / detail.cols;
      cells[cell].push_back({cv::Point2f(cv::Point(x, y)), gradient, detail(y, x), cell});
    }
  }
  std::vector<Feature> features;
  for (std::vector<Feature>& cell : cells) {
    std::ranges::stable_sort(cell, std::greater{},
                             [](const Feature& each) { return each.gradient.dot(each.gradient); });
    features.insert(features.end(), cell.begin(),
                    cell.begin() + static_cast<int>(std::min(cell.size(), kMaxInCell)));
  }
  return features;
}

// How far the image is off at a feature, in pixels along its gradient.
std::optional<float> residual_px(const Feature& feature, const cv::Mat_<float>& detail,
                                 const cv::Matx33d& map) {
  const cv::Point2d at = mapped(map, feature.place);
  if (!(at.x >= 0 && at.y >= 0 && at.x < detail.cols - 1 && at.y < detail.rows - 1)) return {};
  const int x = static_cast<int>(at.x);
  const int y = static_cast<int>(at.y);
  const double top = std::lerp(detail(y, x), detail(y, x + 1), at.x - x);
  const double bottom = std::lerp(detail(y + 1, x), detail(y + 1, x + 1), at.x - x);
  return (std::lerp(top, bottom, at.y - y) - feature.value) / cv::norm(feature.gradient);
}

// Inverse compositional alignment (Baker and Matthews, 2004), with Cauchy weights.
cv::Matx33d aligned(const std::vector<Feature>& features, const cv::Mat& detail, cv::Matx33d map) {
  constexpr int kMaxSteps = 6;
  constexpr double kSettledPx = 0.02;
  const cv::Point2d middle(0.5 * detail.cols, 0.5 * detail.rows);
  const double reach = std::max(middle.x, middle.y);
  std::vector<std::optional<float>> residuals(features.size());
  for (int step = 0; step < kMaxSteps; ++step) {
    std::vector<float> sizes;
    for (std::size_t i = 0; i < features.size(); ++i) {
      residuals[i] = residual_px(features[i], detail, map);
      if (residuals[i]) sizes.push_back(std::abs(*residuals[i]));
    }
    const float scale = 2.0F * median_of(sizes) + 0.02F;
    // Damping holds what the scene cannot tell, such as motion along parallel lines.
    cv::Matx66d normal = cv::Matx66d::eye();
    cv::Vec6d slope;
    for (std::size_t i = 0; i < features.size(); ++i) {
      if (!residuals[i]) continue;
      const cv::Point2d way = cv::Point2d(features[i].gradient) / cv::norm(features[i].gradient);
      const cv::Point2d at = (cv::Point2d(features[i].place) - middle) / reach;
      const cv::Vec6d row(way.x * at.x, way.x * at.y, way.x, way.y * at.x, way.y * at.y, way.y);
      const cv::Vec6d weighted = row * static_cast<double>(cauchy_weight(*residuals[i], scale));
      normal += weighted * row.t();
      slope += weighted * static_cast<double>(*residuals[i]);
    }
    const cv::Vec6d p = normal.solve(slope, cv::DECOMP_CHOLESKY);
    const cv::Matx33d centred(1 / reach, 0, -middle.x / reach, 0, 1 / reach, -middle.y / reach, 0,
                              0, 1);
    const cv::Matx33d change = cv::Matx33d(p[0], p[1], p[2], p[3], p[4], p[5], 0, 0, 0) * centred;
    map = map * (cv::Matx33d::eye() + change).inv();
    if (cv::norm(p) < kSettledPx) break;
  }
  return map;
}

// A moving thing, however large its edges, fills few cells; a moving camera improves
// many, right across the image.
bool beats_standing_still(const std::vector<Feature>& features, const cv::Mat& detail,
                          const cv::Matx33d& map) {
  constexpr int kMinCells = kCellCount / 5;
  constexpr std::size_t kMinColumns = kCellsEachWay * 3 / 4;
  constexpr int kMinFeatures = 6;
  constexpr float kMatchedPx = 0.3F;
  constexpr float kClearlyBetter = 0.8F;
  std::array<float, kCellCount> moved{};
  std::array<float, kCellCount> still{};
  std::array<int, kCellCount> counts{};
  std::array<int, kCellCount> matched{};
  for (const Feature& feature : features) {
    const std::optional<float> miss = residual_px(feature, detail, map);
    if (!miss) continue;
    ++counts[feature.cell];
    matched[feature.cell] += std::abs(*miss) < kMatchedPx ? 1 : 0;
    moved[feature.cell] += std::abs(*miss);
    still[feature.cell] +=
        std::abs(residual_px(feature, detail, cv::Matx33d::eye()).value_or(0.0F));
  }
  int better = 0;
  int worse = 0;
  std::bitset<kCellsEachWay> columns;
  for (int cell = 0; cell < kCellCount; ++cell) {
    // A plain cell's features are noise, which fits one map or another by chance.
    const bool matches = matched[cell] >= kMinFeatures && 2 * matched[cell] >= counts[cell];
    if (matches && moved[cell] < kClearlyBetter * still[cell]) {
      ++better;
      columns.set(cell % kCellsEachWay);
    }
    worse += still[cell] < kClearlyBetter * moved[cell] ? 1 : 0;
  }
  return better >= kMinCells && columns.count() >= kMinColumns && better > 2 * worse;
}

}  // namespace

CameraDrift::CameraDrift(const cv::Mat& reference_luma, std::span<const Circle> balls)
    : factor_(std::clamp(
          cvRound(1.0 * std::max(reference_luma.cols, reference_luma.rows) / kWorkingSidePx), 1,
          std::min(reference_luma.cols, reference_luma.rows))) {
  int factor = factor_;
  for (const cv::Mat& detail : detail_pyramid(reference_luma)) {
    features_.push_back(features_of(detail, balls, factor));
    factor *= 2;
  }
}

// Each level less the next coarser, which leaves out changes of light.
std::vector<cv::Mat> CameraDrift::detail_pyramid(const cv::Mat& luma) const {
  constexpr int kMinSidePx = 24;
  std::vector<cv::Mat> details;
  cv::Mat level = shrunk_picture(luma, factor_);
  while (std::min(level.cols, level.rows) >= kMinSidePx) {
    cv::Mat sharp;
    cv::Mat soft;
    level.convertTo(sharp, CV_32F);
    cv::blur(sharp, soft, {9, 9});
    cv::GaussianBlur(sharp, sharp, {5, 5}, 0.0);
    details.emplace_back(sharp - soft);
    level = shrunk_picture(level, 2);
  }
  return details;
}

cv::Matx33d CameraDrift::follow(const cv::Mat& luma) {
  if (features_.empty()) return latest_;
  const std::vector<cv::Mat> details = detail_pyramid(luma);
  cv::Matx33d map = latest_;
  for (int level = static_cast<int>(details.size()) - 1; level >= 0; --level) {
    const cv::Matx33d up = enlargement(1 << level);
    map = up * aligned(features_[level], details[level], up.inv() * map * up) * up.inv();
  }
  if (!beats_standing_still(features_[0], details[0], map)) return latest_ = cv::Matx33d::eye();
  latest_ = map;
  return enlargement(factor_) * map * enlargement(factor_).inv();
}

double largest_shift(const cv::Matx33d& map, cv::Size size) {
  double largest = 0.0;
  for (const cv::Point corner : {cv::Point(), {size.width, 0}, {0, size.height}, cv::Point(size)}) {
    largest = std::max(largest, cv::norm(mapped(map, corner) - cv::Point2d(corner)));
  }
  return largest;
}

}  // namespace slipfit
