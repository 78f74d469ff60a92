#include "tracking/targets/detections.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "base/statistics.h"
#include "tracking/image/colour_picture.h"
#include "tracking/image/round_blobs.h"

namespace slipfit {
namespace {

constexpr int kOctaves = 3;
constexpr std::size_t kMaxBlobs = 300;
constexpr std::size_t kMaxDetections = 100;

struct Blob {
  cv::Point2d centre;
  double strength = 0.0;  // The colour distance of a disc that would answer as strongly.
  int octave = 0;
};

// A streak answers at a larger size than the ball. So does the ball, but more weakly.
std::vector<Blob> find_blobs(const cv::Mat& change, double radius_px) {
  constexpr float kMinStrength = 1.0F;
  const double sigma = std::max(radius_px / std::numbers::sqrt2, 1.0);
  std::vector<Blob> blobs;
  cv::Mat level = change;
  for (int octave = 0; octave < kOctaves && std::min(level.cols, level.rows) >= 8; ++octave) {
    std::vector<RoundBlob> peaks;
    add_round_peaks(level, sigma, 1 << octave, kMinStrength, peaks);
    for (const RoundBlob& peak : peaks) blobs.push_back({peak.centre, peak.strength, octave});
    level = shrunk_picture(level, 2);
  }
  std::ranges::stable_sort(blobs, std::greater{}, &Blob::strength);
  blobs.resize(std::min(blobs.size(), kMaxBlobs));
  std::vector<Blob> distinct;
  for (const Blob& blob : blobs) {
    const auto explains_it = [&](const Blob& stronger) {
      const cv::Point2d apart = stronger.centre - blob.centre;
      const double reach = radius_px * (1 << blob.octave);
      return stronger.octave < blob.octave && apart.dot(apart) < reach * reach &&
             stronger.strength > 1.3 * blob.strength;
    };
    if (std::ranges::none_of(distinct, explains_it)) distinct.push_back(blob);
  }
  return distinct;
}

cv::Vec3f colour_about(const cv::Mat& picture, cv::Point2d centre,
                       const BallAppearance& appearance) {
  const cv::Rect core = square_about(centre, 0.5 * (appearance.core.cols - 1));
  const cv::Scalar mean = cv::mean(picture(core & cv::Rect({}, picture.size())));
  return cv::Vec3d(mean[0], mean[1], mean[2]);
}

// A blurred or half-hidden ball shows a mixture of its own colour and the scene's. Both arguments
// are steps from the scene's colour.
inline float distance_from_mixtures(const cv::Vec3f& seen, const cv::Vec3f& ball) {
  constexpr float kMaxFraction = 1.15F;  // The first look may itself have been blurred.
  const float fraction = colour_product(seen, ball) / (colour_distance_squared(ball) + 1.0F);
  const float held =
      0.5F * (std::abs(fraction) - std::abs(fraction - kMaxFraction) + kMaxFraction);  // Clamped.
  return std::sqrt(colour_distance_squared(
      {seen[0] - held * ball[0], seen[1] - held * ball[1], seen[2] - held * ball[2]}));
}

// The colour distance from the empty scene, turned down where the colour cannot be the ball's. That
// sets a marker off from the body that carries it, and a ball from a hand.
cv::Mat change_towards_ball(const cv::Mat& picture, const cv::Mat& empty,
                            const BallAppearance& appearance) {
  constexpr float kMinKept = 0.25F;  // Light may have changed the ball's colour after all.
  const float tolerance = 0.15F * appearance.contrast + 2.0F * appearance.texture;
  const cv::Vec3f colour = appearance.colour;
  cv::Mat seen[3];
  cv::Mat behind[3];
  cv::split(picture, seen);
  cv::split(empty, behind);
  cv::Mat change(picture.size(), CV_32FC1);
  const uchar* const now[] = {seen[0].ptr(), seen[1].ptr(), seen[2].ptr()};
  const uchar* const was[] = {behind[0].ptr(), behind[1].ptr(), behind[2].ptr()};
  auto* __restrict out = change.ptr<float>();
  for (std::size_t i = 0, end = change.total(); i < end; ++i) {
    const cv::Vec3f scene(was[0][i], was[1][i], was[2][i]);
    const cv::Vec3f step(now[0][i] - scene[0], now[1][i] - scene[1], now[2][i] - scene[2]);
    const cv::Vec3f ball(colour[0] - scene[0], colour[1] - scene[1], colour[2] - scene[2]);
    const float distance = std::sqrt(colour_distance_squared(step));
    const float excess = distance_from_mixtures(step, ball) - tolerance;
    const float kept = distance - (excess + std::abs(excess));  // Less twice any excess.
    const float floor = kMinKept * distance;
    out[i] = 0.5F * (kept + floor + std::abs(kept - floor));  // The larger, without a branch.
  }
  return change;
}

// The fraction of a ring about the blob over which its colour goes on. A streak, a rod or another
// ball takes a quarter or so, and the arm behind a finger more.
double fraction_attached(const cv::Mat& change, const Blob& blob, double radius_px) {
  constexpr int kPoints = 16;
  const cv::Rect whole({}, change.size());
  const float level = 0.7F * change.at<float>(cv::Point(blob.centre));
  int attached = 0;
  for (int i = 0; i < kPoints; ++i) {
    const double angle = 2.0 * CV_PI * i / kPoints;
    const cv::Point at = blob.centre + 1.8 * radius_px * (1 << blob.octave) *
                                           cv::Point2d(std::cos(angle), std::sin(angle));
    attached += at.inside(whole) && change.at<float>(at) > level ? 1 : 0;
  }
  return static_cast<double>(attached) / kPoints;
}

}  // namespace

double light_gain(const cv::Mat& picture, const cv::Mat& empty) {
  constexpr int kSamplesEachWay = 32;
  constexpr float kTooDark = 32.0F;
  std::vector<float> ratios;
  for (int y = 0; y < picture.rows; y += 1 + picture.rows / kSamplesEachWay) {
    for (int x = 0; x < picture.cols; x += 1 + picture.cols / kSamplesEachWay) {
      const float expected = empty.at<cv::Vec3b>(y, x)[0];
      if (expected > kTooDark) ratios.push_back(picture.at<cv::Vec3b>(y, x)[0] / expected);
    }
  }
  return ratios.size() > kSamplesEachWay ? median_of(ratios) : 1.0;
}

std::vector<BallDetection> find_detections(const cv::Mat& picture, const cv::Mat& empty,
                                           const BallAppearance& appearance) {
  const cv::Mat change = change_towards_ball(picture, empty, appearance);
  const std::vector<Blob> blobs = find_blobs(change, appearance.radius_px);
  // What noise and shimmering edges reach, with the balls and a hand or two above them.
  constexpr std::size_t kClutterRank = 40;
  const double clutter = blobs.size() > kClutterRank ? blobs[kClutterRank].strength : 1.0;
  const double colour_tolerance = 4.0 + 0.2 * appearance.contrast + 0.3 * appearance.texture;
  std::vector<BallDetection> detections;
  for (const Blob& blob : blobs) {
    const cv::Vec3f behind = colour_about(empty, blob.centre, appearance);
    const cv::Vec3f ball = appearance.colour - behind;
    const double expected =
        std::sqrt(colour_distance_squared(ball) + appearance.texture * appearance.texture);
    const double colour_residual =
        distance_from_mixtures(colour_about(picture, blob.centre, appearance) - behind, ball);
    // The rim of a real ball is fainter than its core, so it never answers in full.
    constexpr double kFullAnswer = 0.7;
    const double score =
        kPerfectScore + std::log(std::min(blob.strength / (kFullAnswer * expected), 1.0)) -
        std::log1p(std::pow(clutter / blob.strength, 2.0) * 4.0) -
        1.5 * std::log1p(std::pow(colour_residual / colour_tolerance, 2.0)) -
        6.0 * std::max(fraction_attached(change, blob, appearance.radius_px) - 0.2, 0.0);
    if (score <= 0.0) continue;
    // Where the empty scene is wrong, the picture differs from it with nothing there.
    const double own =
        appearance_of(picture, blob.centre, appearance.radius_px * (1 << blob.octave)).contrast;
    const double ghostliness =
        2.0 * std::log(std::max(kFullAnswer * blob.strength / (own + 1.0), 1.0));
    if (score > ghostliness) {
      detections.push_back({blob.centre, score - ghostliness, blob.octave});
    }
  }
  std::ranges::stable_sort(detections, std::greater{}, &BallDetection::score);
  detections.resize(std::min(detections.size(), kMaxDetections));
  return detections;
}

}  // namespace slipfit
