#include "tracking/image/round_blobs.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "tracking/image/robust.h"

namespace slipfit {
namespace {

constexpr std::size_t kMaxBlobs = 8;
constexpr float kMinStrength = 0.1F;
constexpr double kLargestSizeRatio = 1.9;  // Between the answers of one thing.
// In pixels of each level of the pyramid: two sizes to an octave.
constexpr double kSigmas[] = {1.2, 1.2 * std::numbers::sqrt2};

// The weaker of the two downward curvatures, which is large only where the picture falls off every
// way. At its best scale, sigma = radius / sqrt(2), a unit disc has sigma² * curvature = 1 / e.
cv::Mat roundness(const cv::Mat& smooth, double sigma) {
  const auto gain = static_cast<float>(sigma * sigma * std::numbers::e);
  cv::Mat result = cv::Mat::zeros(smooth.size(), CV_32F);
  for (int y = 1; y < smooth.rows - 1; ++y) {
    const auto* above = smooth.ptr<float>(y - 1);
    const auto* row = smooth.ptr<float>(y);
    const auto* below = smooth.ptr<float>(y + 1);
    auto* out = result.ptr<float>(y);
    const int end = smooth.cols - 1;
    for (int x = 1; x < end; ++x) {
      const float xx = 2 * row[x] - row[x - 1] - row[x + 1];
      const float yy = 2 * row[x] - above[x] - below[x];
      const float xy = 0.5F * (above[x + 1] + below[x - 1] - above[x - 1] - below[x + 1]);
      out[x] = 0.5F * gain * (xx + yy - std::sqrt((xx - yy) * (xx - yy) + xy * xy));
    }
  }
  return result;
}

void add_peaks(const cv::Mat& response, double sigma, int shrink, float least_strength,
               std::vector<RoundBlob>& blobs) {
  for (int y = 1; y < response.rows - 1; ++y) {
    const auto* row = response.ptr<float>(y);
    for (int x = 1; x < response.cols - 1; ++x) {
      const float peak = row[x];
      if (peak < least_strength || peak < row[x - 1] || peak <= row[x + 1]) continue;
      const auto* above = response.ptr<float>(y - 1) + x;
      const auto* below = response.ptr<float>(y + 1) + x;
      if (peak < std::max({above[-1], above[0], above[1], below[-1], below[0], below[1]})) continue;
      const cv::Point2d at(x + 0.5 + vertex_of(row[x - 1], peak, row[x + 1]),
                           y + 0.5 + vertex_of(*above, peak, *below));
      blobs.push_back(
          {at * shrink - cv::Point2d(0.5, 0.5), std::numbers::sqrt2 * sigma * shrink, peak});
    }
  }
}

// The corners and the rim of a large patch look round at a small size.
bool is_part_of(const RoundBlob& part, const RoundBlob& whole) {
  return whole.radius_px > kLargestSizeRatio * part.radius_px &&
         whole.strength > 0.7 * part.strength &&
         cv::norm(whole.centre - part.centre) < 1.5 * whole.radius_px;
}

// One thing answers at several sizes: the strongest keeps its place, and all vote on its size.
std::vector<RoundBlob> merged(std::vector<RoundBlob> peaks) {
  std::ranges::stable_sort(peaks, std::greater{}, &RoundBlob::strength);
  std::vector<bool> used(peaks.size());
  std::vector<RoundBlob> blobs;
  for (std::size_t i = 0; i < peaks.size() && blobs.size() < kMaxBlobs; ++i) {
    RoundBlob blob = peaks[i];
    const auto holds_it = [&](const RoundBlob& other) { return is_part_of(blob, other); };
    if (used[i] || std::ranges::any_of(peaks, holds_it)) continue;
    double log_radius = 0.0;
    double votes = 0.0;
    for (std::size_t j = i; j < peaks.size(); ++j) {
      const double size_ratio = peaks[j].radius_px / blob.radius_px;
      if (size_ratio > kLargestSizeRatio || size_ratio < 1 / kLargestSizeRatio) continue;
      if (cv::norm(peaks[j].centre - blob.centre) > blob.radius_px) continue;
      const double vote = std::pow(peaks[j].strength, 4);
      log_radius += vote * std::log(peaks[j].radius_px);
      votes += vote;
      used[j] = true;
    }
    blob.radius_px = std::exp(log_radius / votes);
    blobs.push_back(blob);
  }
  return blobs;
}

}  // namespace

void add_round_peaks(const cv::Mat& level, double sigma, int shrink, float least_strength,
                     std::vector<RoundBlob>& blobs) {
  cv::Mat smooth;
  cv::GaussianBlur(level, smooth, {}, sigma, sigma, cv::BORDER_REPLICATE);
  add_peaks(roundness(smooth, sigma), sigma, shrink, least_strength, blobs);
}

std::vector<RoundBlob> find_round_blobs(const cv::Mat& share) {
  constexpr int kMinLongSide = 32;
  constexpr int kMinShortSide = 10;
  std::vector<RoundBlob> peaks;
  cv::Mat level = share;
  for (int shrink = 2; std::max(level.cols, level.rows) >= kMinLongSide &&
                       std::min(level.cols, level.rows) >= kMinShortSide;
       shrink *= 2) {
    const cv::Size half = level.size() / 2;
    cv::Mat smaller;
    cv::resize(level({{0, 0}, half * 2}), smaller, half, 0, 0, cv::INTER_AREA);
    level = smaller;
    level.convertTo(smaller, CV_32F, 1.0 / 255);
    for (const double sigma : kSigmas) {
      add_round_peaks(smaller, sigma, shrink, kMinStrength, peaks);
    }
  }
  return merged(std::move(peaks));
}

}  // namespace slipfit
