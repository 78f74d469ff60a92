#include "tracking/ruler/landmarks.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace slipfit {
namespace {

constexpr int kSide = Landmark::kSide;
constexpr double kHalfSide = (kSide - 1) / 2.0;

// The smaller eigenvalue of the patch's structure tensor, from every second pixel.
double corner_strength(const cv::Mat& luma, cv::Point corner) {
  int xx = 0;
  int xy = 0;
  int yy = 0;
  for (int y = corner.y; y < corner.y + kSide; y += 2) {
    const uchar* above = luma.ptr(y - 1);
    const uchar* row = luma.ptr(y);
    const uchar* below = luma.ptr(y + 1);
    for (int x = corner.x; x < corner.x + kSide; x += 2) {
      const int dx = row[x + 1] - row[x - 1];
      const int dy = below[x] - above[x];
      xx += dx * dx;
      xy += dx * dy;
      yy += dy * dy;
    }
  }
  return 0.5 * (xx + yy - std::hypot(xx - yy, 2.0 * xy));
}

bool holds_patch(const cv::Mat& luma, cv::Point2d centre) {
  return centre.x >= kHalfSide && centre.y >= kHalfSide && centre.x < luma.cols - 1 - kHalfSide &&
         centre.y < luma.rows - 1 - kHalfSide;
}

}  // namespace

Landmark::Landmark(const cv::Mat& luma, cv::Point corner)
    : centre_(corner.x + kHalfSide, corner.y + kHalfSide) {
  const cv::Mat window = luma({corner, cv::Size(kSide, kSide)});
  window.convertTo(patch_, CV_32F, 1.0, -cv::mean(window)[0]);
  const double norm = cv::norm(patch_);
  patch_ /= norm;
  // The gradients, less what a change of brightness or contrast would explain.
  const auto gradient = [&](int dx, int dy) {
    cv::Mat slope;
    cv::Sobel(window, slope, CV_32F, dx, dy, 3, 1.0 / (8.0 * norm));
    slope -= cv::mean(slope)[0];
    return cv::Mat(slope - slope.dot(patch_) * patch_);
  };
  // The sharper central difference is the truer slope, and the smoother one the better weight.
  const auto difference = [&](int dx, int dy) {
    cv::Mat slope;
    cv::Sobel(window, slope, CV_32F, dx, dy, 1, 1.0 / (2.0 * norm));
    return slope;
  };
  const cv::Mat gx = gradient(1, 0);
  const cv::Mat gy = gradient(0, 1);
  const cv::Mat dx = difference(1, 0);
  const cv::Mat dy = difference(0, 1);
  const cv::Matx22d inverse = cv::Matx22d(gx.dot(dx), gx.dot(dy), gy.dot(dx), gy.dot(dy)).inv();
  shift_x_ = inverse(0, 0) * gx + inverse(0, 1) * gy;
  shift_y_ = inverse(1, 0) * gx + inverse(1, 1) * gy;
}

std::optional<cv::Point2d> Landmark::follow(const cv::Mat& luma, cv::Point2d guess) const {
  constexpr int kMostSteps = 6;
  constexpr double kSettledPx = 0.05;
  constexpr double kLeastCorrelation = 0.8;
  cv::Matx<float, kSide, kSide> storage;
  cv::Mat seen(storage, false);
  for (int step = 0; step < kMostSteps && holds_patch(luma, guess); ++step) {
    cv::getRectSubPix(luma, {kSide, kSide}, guess, seen, CV_32F);
    const double contrast = seen.dot(patch_);
    if (contrast <= 0.0) break;
    const cv::Point2d shift(seen.dot(shift_x_) / contrast, seen.dot(shift_y_) / contrast);
    guess -= shift;
    if (cv::norm(shift) > kSettledPx) continue;
    const double sum = cv::sum(seen)[0];
    const double spread = std::sqrt(seen.dot(seen) - sum * sum / (kSide * kSide));
    if (contrast > kLeastCorrelation * spread) return guess;
    break;
  }
  return std::nullopt;
}

std::optional<cv::Point2d> Landmark::search(const cv::Mat& luma, cv::Point2d guess,
                                            int reach_px) const {
  if (!holds_patch(luma, guess)) return std::nullopt;
  cv::Mat area;
  cv::getRectSubPix(luma, {kSide + 2 * reach_px, kSide + 2 * reach_px}, guess, area, CV_32F);
  cv::Mat correlation;
  cv::matchTemplate(area, patch_, correlation, cv::TM_CCOEFF_NORMED);
  cv::Point best;
  cv::minMaxLoc(correlation, nullptr, nullptr, nullptr, &best);
  return follow(luma, guess + cv::Point2d(best.x - reach_px, best.y - reach_px));
}

std::vector<Landmark> choose_landmarks(const cv::Mat& luma, const PictureAxes& axes,
                                       double ball_radius_px) {
  constexpr int kStretches = 16;  // Along the line; each gives its best few.
  constexpr std::size_t kPerStretch = 3;
  constexpr double kGrooveRadii = 1.0;  // Nearer than this, the groove mirrors what moves.
  constexpr double kNearRadii = 3.0;    // Further than this, a patch counts for less and less.
  constexpr double kFarRadii = 9.0;
  constexpr double kLeastStrength = kSide * kSide / 4.0;  // One grey level a pixel.
  struct Candidate {
    double worth;
    cv::Point corner;
  };
  const double stretch_px =
      (std::abs(axes.along.x) * luma.cols + std::abs(axes.along.y) * luma.rows) / kStretches;
  std::map<long, std::vector<Candidate>> stretches;
  for (int y = kSide / 2; y + 3 * kSide / 2 < luma.rows; y += kSide) {
    for (int x = kSide / 2; x + 3 * kSide / 2 < luma.cols; x += kSide) {
      const cv::Point2d centre(x + kHalfSide, y + kHalfSide);
      const double radii = (std::abs(axes.v_of(centre)) - kHalfSide) / ball_radius_px;
      if (radii < kGrooveRadii || radii > kFarRadii) continue;
      const double strength = corner_strength(luma, {x, y});
      if (strength < kLeastStrength) continue;
      stretches[std::lround(axes.u_of(centre) / stretch_px)].push_back(
          {strength / (1.0 + std::pow(radii / kNearRadii, 4)), {x, y}});
    }
  }
  std::vector<Landmark> landmarks;
  for (auto& [index, candidates] : stretches) {
    std::ranges::stable_sort(candidates, std::greater{}, &Candidate::worth);
    candidates.resize(std::min(candidates.size(), kPerStretch));
    for (const Candidate& candidate : candidates) landmarks.emplace_back(luma, candidate.corner);
  }
  return landmarks;
}

}  // namespace slipfit
