#include "tracking/stabilization/landmarks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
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

using LandmarkPatch = cv::Matx<float, kSide, kSide>;

// As cv::getRectSubPix, in a form that the compiler vectorises.
LandmarkPatch patch_at(const cv::Mat& luma, cv::Point2d centre) {
  const cv::Point corner(cvFloor(centre.x - kHalfSide), cvFloor(centre.y - kHalfSide));
  const auto rightwards = static_cast<float>(centre.x - kHalfSide - corner.x);
  const auto downwards = static_cast<float>(centre.y - kHalfSide - corner.y);
  cv::Matx<float, kSide + 1, kSide> rows;
  for (int y = 0; y <= kSide; ++y) {
    const uchar* row = luma.ptr(corner.y + y, corner.x);
    for (int x = 0; x < kSide; ++x) {
      rows(y, x) =
          static_cast<float>(row[x]) + rightwards * static_cast<float>(row[x + 1] - row[x]);
    }
  }
  LandmarkPatch patch;
  for (int i = 0; i < kSide * kSide; ++i) {
    patch.val[i] = rows.val[i] + downwards * (rows.val[i + kSide] - rows.val[i]);
  }
  return patch;
}

double dot(const LandmarkPatch& patch, const float* weights) {
  std::array<float, kSide> columns{};
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) columns[x] += patch(y, x) * weights[y * kSide + x];
  }
  return std::accumulate(columns.begin(), columns.end(), 0.0);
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
  constexpr int kMaxSteps = 6;
  constexpr double kSettledPx = 0.05;
  constexpr double kMinCorrelation = 0.8;
  for (int step = 0; step < kMaxSteps && holds_patch(luma, guess); ++step) {
    const LandmarkPatch seen = patch_at(luma, guess);
    const double contrast = dot(seen, patch_.ptr<float>());
    if (contrast <= 0.0) break;
    const cv::Point2d shift(dot(seen, shift_x_.ptr<float>()) / contrast,
                            dot(seen, shift_y_.ptr<float>()) / contrast);
    guess -= shift;
    if (cv::norm(shift) > kSettledPx) continue;
    static const LandmarkPatch ones = LandmarkPatch::ones();
    const double sum = dot(seen, ones.val);
    const double spread = std::sqrt(dot(seen, seen.val) - sum * sum / (kSide * kSide));
    if (contrast > kMinCorrelation * spread) return guess;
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

std::vector<Landmark> choose_landmarks(const cv::Mat& luma, const ImageAxes& axes,
                                       double ball_radius_px) {
  constexpr int kStretches = 16;  // Along the line; each gives its best few on either side.
  constexpr std::size_t kPerStretch = 2;
  constexpr double kGrooveRadii = 1.0;  // Nearer than this, the groove mirrors what moves.
  constexpr double kNearRadii = 3.0;    // Further than this, a patch counts for less and less.
  constexpr double kFarRadii = 9.0;
  constexpr double kMinStrength = kSide * kSide / 4.0;  // One grey level a pixel.
  struct Candidate {
    double worth;
    cv::Point corner;
  };
  const double stretch_px =
      (std::abs(axes.along.x) * luma.cols + std::abs(axes.along.y) * luma.rows) / kStretches;
  std::map<std::pair<long, bool>, std::vector<Candidate>> stretches;
  for (int y = kSide / 2; y + 3 * kSide / 2 < luma.rows; y += kSide) {
    for (int x = kSide / 2; x + 3 * kSide / 2 < luma.cols; x += kSide) {
      const cv::Point2d centre(x + kHalfSide, y + kHalfSide);
      const double radii = (std::abs(axes.v_of(centre)) - kHalfSide) / ball_radius_px;
      if (radii < kGrooveRadii || radii > kFarRadii) continue;
      const double strength = corner_strength(luma, {x, y});
      if (strength < kMinStrength) continue;
      stretches[{std::lround(axes.u_of(centre) / stretch_px), axes.v_of(centre) > 0.0}].push_back(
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
