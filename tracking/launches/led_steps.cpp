#include "tracking/launches/led_steps.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numbers>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "tracking/ball/robust.h"

namespace slipfit {
namespace {

constexpr int kFadePreviews = 2;        // A slow LED takes 20 ms to fade.
constexpr int kLargestRadiusPx = 24;    // Of an LED with its glow, in a preview.
constexpr int kHintReachPx = 4;         // In a preview.
constexpr int kPeaksExamined = 6;       // Of each sign, in each preview.
constexpr double kLeastContrast = 0.3;  // Of a step, over the picture's mean brightness.
constexpr double kLeastStepLevels = 12.0;
constexpr double kLeastTidiness = 0.25;

// The previews about a step: 0 is the last before it. Past their ends the scene stands still.
struct Around {
  std::span<const Preview> previews;
  std::ptrdiff_t at = 0;

  const Preview& preview(int offset) const {
    return previews[std::clamp<std::ptrdiff_t>(at + offset, 0, std::ssize(previews) - 1)];
  }
  // The k-th preview on the lit or dark side of the step, counted from it.
  const cv::Mat& side(bool after, int k) const {
    return preview(after ? kFadePreviews + k : -k).brightness;
  }
};

// By how much each pixel is brighter on the lit side: in the preview next to the step and in one
// of two farther ones. A passing rod fails that, and a contact that chatters does not.
cv::Mat lasting_change(const Around& around, bool comes_on) {
  cv::Mat change(around.side(false, 0).size(), CV_8UC1);
  const int width = change.cols;
  for (int y = 0; y < change.rows; ++y) {
    const auto row = [&](bool lit, int k) { return around.side(lit == comes_on, k).ptr(y); };
    const std::uint8_t *lit_0 = row(true, 0), *lit_3 = row(true, 3), *lit_6 = row(true, 6);
    const std::uint8_t *dark_0 = row(false, 0), *dark_3 = row(false, 3), *dark_6 = row(false, 6);
    std::uint8_t* __restrict out = change.ptr(y);
    for (int x = 0; x < width; ++x) {
      const std::uint8_t far_lit = lit_3[x] > lit_6[x] ? lit_3[x] : lit_6[x];
      const std::uint8_t far_dark = dark_3[x] < dark_6[x] ? dark_3[x] : dark_6[x];
      const std::uint8_t lit = lit_0[x] < far_lit ? lit_0[x] : far_lit;
      const std::uint8_t dark = dark_0[x] > far_dark ? dark_0[x] : far_dark;
      out[x] = static_cast<std::uint8_t>((lit > dark ? lit : dark) - dark);
    }
  }
  return change;
}

struct Spot {
  std::vector<cv::Point> core;  // Where the change is at least half its peak.
  std::vector<cv::Point> ring;  // Beyond the glow.
  Circle circle;
  bool is_compact = false;
};

// Takes the spot about `peak` out of `change`.
Spot take_spot(cv::Mat& change, cv::Point peak) {
  const cv::Rect picture({}, change.size());
  const int height = change.at<std::uint8_t>(peak);
  cv::Mat taken = cv::Mat::zeros(change.rows + 2, change.cols + 2, CV_8UC1);
  cv::Rect box;
  cv::floodFill(change, taken, peak, 0, &box, height / 2, 255,
                8 | cv::FLOODFILL_FIXED_RANGE | cv::FLOODFILL_MASK_ONLY | (1 << 8));
  Spot spot;
  cv::Point2d sum;
  for (int y = box.y; y < box.br().y; ++y) {
    for (int x = box.x; x < box.br().x; ++x) {
      if (taken.at<std::uint8_t>(y + 1, x + 1) == 0) continue;
      spot.core.emplace_back(x, y);
      sum += cv::Point2d(x, y);
    }
  }
  change((box + cv::Size(4, 4) - cv::Point(2, 2)) & picture) = 0;
  const auto area = static_cast<double>(spot.core.size());
  spot.circle = {{sum.x / area, sum.y / area}, std::sqrt(area / std::numbers::pi)};
  const int length = std::max(box.width, box.height);
  spot.is_compact = length <= 2 * kLargestRadiusPx && length * length <= 5.0 * area + 4.0;

  constexpr int kRingPoints = 32;
  const double ring_px = 0.75 * length + 2.0;
  for (int k = 0; k < kRingPoints; ++k) {
    const double angle = 2.0 * std::numbers::pi * k / kRingPoints;
    const cv::Point point(sum / area + ring_px * cv::Point2d(std::cos(angle), std::sin(angle)));
    if (picture.contains(point)) spot.ring.push_back(point);
  }
  return spot;
}

double mean_at(const cv::Mat& brightness, const std::vector<cv::Point>& points) {
  double sum = 0.0;
  for (const cv::Point& point : points) sum += brightness.at<std::uint8_t>(point);
  return sum / static_cast<double>(points.size());
}

std::vector<double> levels_on_side(const Around& around, const Spot& spot, bool after) {
  std::vector<double> levels;
  for (int k = 0; k + kFadePreviews <= static_cast<int>(kStepContextPreviews); ++k) {
    levels.push_back(mean_at(around.side(after, k), spot.core));
  }
  return levels;
}

// How much most of the ring changes over the step. Whatever moves changes its surroundings.
double ring_change(const Around& around, const Spot& spot) {
  std::vector<int> changes{0};
  for (const cv::Point& point : spot.ring) {
    int most = 0;
    for (const int k : {0, 2}) {
      most = std::max(most, std::abs(around.side(true, k).at<std::uint8_t>(point) -
                                     around.side(false, k).at<std::uint8_t>(point)));
    }
    changes.push_back(most);
  }
  return quantile_of(std::move(changes), 0.6);
}

struct Judgement {
  double height = 0.0;  // Of the step, in levels.
  double lit_level = 0.0;
  double tidiness = 0.0;  // 1 for two flat levels, a sudden step and calm surroundings.
};

Judgement judge(const Around& around, const Spot& spot, bool comes_on) {
  const std::vector<double> lit = levels_on_side(around, spot, comes_on);
  const std::vector<double> dark = levels_on_side(around, spot, !comes_on);
  Judgement verdict{.lit_level = quantile_of(lit, 0.5)};
  const double dark_level = quantile_of(dark, 0.5);
  verdict.height = verdict.lit_level - dark_level;
  if (verdict.height <= 0.0) return verdict;
  const auto flatness = [&](const std::vector<double>& levels, double level) {
    const auto flat = std::count_if(levels.begin(), levels.end(), [&](double value) {
      return std::abs(value - level) < 0.2 * verdict.height;
    });
    return static_cast<double>(flat) / static_cast<double>(levels.size());
  };
  const double suddenness = std::clamp((lit[0] - dark[0]) / verdict.height, 0.0, 1.0);
  const double calm = std::max(0.0, 1.0 - 2.0 * ring_change(around, spot) / verdict.height);
  verdict.tidiness =
      flatness(lit, verdict.lit_level) * flatness(dark, dark_level) * suddenness * calm;
  return verdict;
}

LedStep step_of(const Around& around, const Spot& spot, bool comes_on, const Judgement& verdict,
                const PreviewScale& scale) {
  return {.place = {scale.to_picture(spot.circle.centre), spot.circle.radius_px * scale.factor},
          .frame = around.preview(1).frame(),
          .comes_on = comes_on,
          .strength = verdict.height * spot.circle.radius_px * verdict.tidiness};
}

// The highest point of `change` within `area`, if it reaches `least`.
std::optional<cv::Point> peak_of(const cv::Mat& change, const cv::Rect& area, double least) {
  if (area.empty()) return std::nullopt;
  const double height = cv::norm(change(area), cv::NORM_INF);
  if (height < least) return std::nullopt;
  for (int y = area.y;; ++y) {
    const std::uint8_t* row = change.ptr(y) + area.x;
    if (const void* found = std::memchr(row, static_cast<int>(height), area.width)) {
      return cv::Point(area.x + static_cast<int>(static_cast<const std::uint8_t*>(found) - row), y);
    }
  }
}

}  // namespace

std::vector<LedStep> find_led_steps(std::span<const Preview> previews, std::size_t at,
                                    const PreviewScale& scale, std::span<const Pixel> hints) {
  const Around around{previews, static_cast<std::ptrdiff_t>(at)};
  const double mean_level = cv::mean(previews[at].brightness)[0];
  const double least_step = std::max(kLeastStepLevels, kLeastContrast * mean_level);
  const cv::Rect picture({}, previews[at].brightness.size());
  std::vector<LedStep> steps;
  for (const bool comes_on : {false, true}) {
    cv::Mat change = lasting_change(around, comes_on);
    for (const Pixel& hint : hints) {
      const Pixel centre = scale.to_preview(hint);
      const cv::Rect reach(cvRound(centre.x) - kHintReachPx, cvRound(centre.y) - kHintReachPx,
                           2 * kHintReachPx + 1, 2 * kHintReachPx + 1);
      const std::optional<cv::Point> peak = peak_of(change, reach & picture, kLeastStepLevels / 2);
      if (!peak) continue;
      const Spot spot = take_spot(change, *peak);
      const Judgement verdict = judge(around, spot, comes_on);
      if (spot.is_compact && verdict.tidiness > kLeastTidiness / 2) {
        steps.push_back(step_of(around, spot, comes_on, verdict, scale));
      }
    }
    for (int examined = 0; examined < kPeaksExamined; ++examined) {
      const std::optional<cv::Point> peak = peak_of(change, picture, least_step);
      if (!peak) break;
      const Spot spot = take_spot(change, *peak);
      if (!spot.is_compact) continue;
      const Judgement verdict = judge(around, spot, comes_on);
      if (verdict.tidiness > kLeastTidiness && verdict.lit_level > mean_level) {
        steps.push_back(step_of(around, spot, comes_on, verdict, scale));
      }
    }
  }
  return steps;
}

bool is_at(const LedStep& step, Pixel place, const PreviewScale& scale) {
  return std::hypot(step.place.centre.x - place.x, step.place.centre.y - place.y) <=
         step.place.radius_px + kHintReachPx * scale.factor;
}

}  // namespace slipfit
