#include "tracking/ball/ball_parts.h"

#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "tracking/ball/robust.h"

namespace slipfit {
namespace {

int square_of(cv::Point2d place, double side) {
  constexpr int kColumns = 100;
  return static_cast<int>(kColumns * std::round(place.y / side) + std::round(place.x / side));
}

std::optional<int> face_cell(cv::Point2d place) {
  const bool is_nut = place.x < -0.4 && place.y < 0.3;
  if (is_nut || cv::norm(place) > 0.7) return std::nullopt;
  return square_of(place, 0.5);
}

bool is_on_rim(cv::Point2d place) {
  const bool is_rod = place.x < 0 && place.y < 0.4;
  const bool is_behind_lip = place.y > 0.7;
  return !is_rod && !is_behind_lip && std::abs(cv::norm(place) - 1) < 0.15;
}

cv::Mat1b highlights_of(const cv::Mat1f& luma, const PatchGrid& grid) {
  constexpr double kFaceRadius = 0.75;
  constexpr float kBrighter = 1.35F;  // Than the face's median.
  constexpr double kHalo = 0.1;
  cv::Mat1b face = cv::Mat1b::zeros(luma.size());
  cv::circle(face, {grid.half_width, grid.half_height}, cvRound(kFaceRadius * grid.per_radius), 255,
             cv::FILLED);
  std::vector<float> values;
  for (int i = 0; i < static_cast<int>(luma.total()); ++i) {
    if (face(i) != 0) values.push_back(luma(i));
  }
  cv::Mat1b highlights = face & (luma > kBrighter * median_of(std::move(values)));
  const int side = 2 * cvRound(kHalo * grid.per_radius) + 1;
  cv::dilate(highlights, highlights, cv::getStructuringElement(cv::MORPH_ELLIPSE, {side, side}));
  return highlights;
}

}  // namespace

PatternLayout face_layout() { return {face_cell, static_cast<std::size_t>(1), 0 != 0}; }

PatternLayout rim_layout() {
  constexpr double kSectorRad = std::numbers::pi / 10;
  const auto cell_of = [](cv::Point2d place) -> std::optional<int> {
    if (!is_on_rim(place)) return std::nullopt;
    return cvRound(std::atan2(place.y, place.x) / kSectorRad);
  };
  return {.cell_of = cell_of, .has_shading = true};
}

PatternLayout ring_layout() {
  const auto cell_of = [](cv::Point2d place) -> std::optional<int> {
    if (!is_on_rim(place)) return std::nullopt;
    return place.x > 0 ? 0 : 1;
  };
  return {.cell_of = cell_of, .luma_weight = 0.1};
}

PatternLayout groove_layout(const cv::Mat1f& luma, const PatchGrid& grid) {
  const auto cell_of = [highlights = highlights_of(luma, grid),
                        grid](cv::Point2d place) -> std::optional<int> {
    const double radius = cv::norm(place);
    // Above the band are the LEDs' reflections, and below it the groove's lip hides the ball.
    const bool is_in_band = radius > 0.3 && radius < 0.88 && place.y > -0.25 && place.y < 0.55;
    const bool is_nut = place.x < -0.3 && place.y < 0.25;
    if (!is_in_band || is_nut || highlights(cv::Point(grid.sample(place))) != 0)
      return std::nullopt;
    return square_of(place, 0.27);
  };
  return {cell_of, 3, 1 != 0};
}

}  // namespace slipfit
