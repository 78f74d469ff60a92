#include "tracking/mirror_ball/ball_parts.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/statistics.h"

namespace slipfit {
namespace {

int square_of(cv::Point2d place, double side) {
  constexpr int kColumns = 100;
  return static_cast<int>(kColumns * std::round(place.y / side) + std::round(place.x / side));
}

bool is_on_rim(cv::Point2d place, double inner, double outer) {
  const bool is_rod = place.x < 0 && place.y < 0.4;
  const bool is_behind_lip = place.y > 0.7;
  const double radius = cv::norm(place);
  return !is_rod && !is_behind_lip && radius > inner && radius < outer;
}

std::optional<int> ring_cell(cv::Point2d place) {
  return is_on_rim(place, 0.7, 1.25) ? std::optional(0) : std::nullopt;
}

template <typename Value>
cv::Mat1f picture_of(Value value) {
  cv::Mat1f picture(kPatchGrid.size());
  for (int y = 0; y < picture.rows; ++y) {
    for (int x = 0; x < picture.cols; ++x) {
      picture(y, x) = static_cast<float>(value(kPatchGrid.place(x, y)));
    }
  }
  return picture;
}

bool is_on_face(cv::Point2d place) {
  const bool is_nut = place.x < -0.4 && place.y < 0.3;
  return !is_nut && cv::norm(place) <= 0.7;
}

std::vector<float> values_in(const cv::Mat1f& luma, const cv::Mat1b& mask) {
  std::vector<float> values;
  for (int i = 0; i < static_cast<int>(luma.total()); ++i) {
    if (mask(i) != 0) values.push_back(luma(i));
  }
  return values;
}

cv::Mat1b highlights_of(const cv::Mat1f& luma) {
  constexpr double kFaceRadius = 0.75;
  constexpr float kBrighter = 1.35F;  // Than the face's median.
  constexpr double kHalo = 0.1;
  const cv::Mat1b face = picture_of([](cv::Point2d at) { return cv::norm(at); }) < kFaceRadius;
  cv::Mat1b highlights = face & (luma > kBrighter * median_of(values_in(luma, face)));
  const int side = 2 * cvRound(kHalo * kPatchGrid.per_radius) + 1;
  cv::dilate(highlights, highlights, cv::getStructuringElement(cv::MORPH_ELLIPSE, {side, side}));
  return highlights;
}

}  // namespace

TemplateLayout face_layout(double weight) {
  const auto cell_of = [](cv::Point2d place) -> std::optional<int> {
    constexpr double kCellSide = 0.5;
    return is_on_face(place) ? std::optional(square_of(place, kCellSide)) : std::nullopt;
  };
  return {{0, cell_of, {}, weight}};
}

// Each lamp has a cell that holds all of it. One that is cut, or shares a cell, seems to shift
// whenever its image swells or fades, as it does with the view, the smear and a passing shadow.
TemplateLayout lamps_layout(const cv::Mat1f& luma) {
  constexpr float kCoreLevel = 0.4F;  // From the face's median (0) to its brightest (1).
  constexpr double kHalo = 0.15;
  const auto may_be_lamp = [](cv::Point2d at) {
    const bool may_be_nut = at.x < 0 && at.y < 0 && cv::norm(at) > 0.5;  // It glints too.
    return is_on_face(at) && !may_be_nut;
  };
  const cv::Mat1b face = picture_of(may_be_lamp) > 0;
  const std::vector<float> values = values_in(luma, face);
  const float level = std::lerp(median_of(values), std::ranges::max(values), kCoreLevel);
  cv::Mat1f distance;
  cv::Mat1i nearest;
  cv::distanceTransform(~face | (luma < level), distance, nearest, cv::DIST_L2, cv::DIST_MASK_5);
  const auto cell_of = [distance, nearest](cv::Point2d place) -> std::optional<int> {
    const cv::Point at(kPatchGrid.sample(place));
    if (distance(at) > kHalo * kPatchGrid.per_radius) return std::nullopt;
    return nearest(at);
  };
  return {{0, cell_of}};
}

TemplateLayout ring_layout() {
  constexpr double kLumaWeight = 0.03;  // Enough to do alone in a grey video.
  return joined({{0, ring_cell, {}, kLumaWeight}}, hue_layout());
}

TemplateLayout hue_layout() {
  constexpr double kWeight = 0.2;  // Four pixels share one colour, and it is coded coarsely.
  return {{1, ring_cell, {}, kWeight}, {2, ring_cell, {}, kWeight}};
}

// The groove beside the ball lies in its shadow and mirrors it, and that dark fringe slides as the
// view turns: a plain template reads 0.04 radii short by it. So the level and the slope outside the
// outline are left free, and only the step and the kink at the outline count.
TemplateLayout rim_layout(const Blur& blur, double radius_px) {
  const auto cell_of = [](cv::Point2d place) -> std::optional<int> {
    constexpr double kArcRad = 0.42;
    if (!is_on_rim(place, 0.75, 1.15)) return std::nullopt;
    return cvRound(std::atan2(place.y, place.x) / kArcRad);
  };
  const cv::Mat1f beyond = picture_of([](cv::Point2d at) { return cv::norm(at) - 1; });
  const cv::Mat1f outside = cv::min(cv::max(beyond * kPatchGrid.per_radius + 0.5, 0.0), 1.0);
  const double softness =
      std::hypot(blur.smoothing, softness_of(radius_px) * kPatchGrid.per_radius);
  const auto as_seen = [&](const cv::Mat1f& shape) {
    return smeared(shape, blur.exposure * blur.speed, softness);
  };
  return {{0, cell_of, {as_seen(outside), as_seen(outside.mul(beyond))}}};
}

TemplateLayout groove_layout(const cv::Mat1f& luma) {
  const auto cell_of = [highlights = highlights_of(luma)](cv::Point2d place) -> std::optional<int> {
    constexpr double kCellSide = 0.27;
    const double radius = cv::norm(place);
    // Above the band are the LEDs' reflections, and below it the groove's lip hides the ball.
    const bool is_in_band = radius > 0.3 && radius < 0.93 && place.y > -0.25 && place.y < 0.55;
    const bool is_nut = place.x < -0.3 && place.y < 0.25;
    if (!is_in_band || is_nut || highlights(cv::Point(kPatchGrid.sample(place))) != 0) {
      return std::nullopt;
    }
    return square_of(place, kCellSide);
  };
  // The highlights' glow slopes across the cells.
  const std::array shading{picture_of([](cv::Point2d at) { return at.x; }),
                           picture_of([](cv::Point2d at) { return at.y; })};
  return {{0, cell_of, shading}, {1, cell_of, shading}, {2, cell_of, shading}};
}

TemplateLayout joined(TemplateLayout first, const TemplateLayout& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

double face_change(const ColourPlanes& early, const ColourPlanes& late) {
  const CellTemplate face(early, kPatchGrid, face_layout());
  return 1 - face.align(late, MirrorFlow(kPatchGrid), 0.0, {}).match;
}

}  // namespace slipfit
