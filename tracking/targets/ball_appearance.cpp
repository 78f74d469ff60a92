#include "tracking/targets/ball_appearance.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "base/statistics.h"
#include "tracking/image/colour_picture.h"

namespace slipfit {
namespace {

float rms_distance(const cv::Mat& picture, const cv::Vec3f& colour) {
  double sum = 0.0;
  for (const cv::Vec3b& pixel : cv::Mat_<cv::Vec3b>(picture)) {
    sum += colour_distance_squared(cv::Vec3f(pixel) - colour);
  }
  return static_cast<float>(std::sqrt(sum / static_cast<double>(picture.total())));
}

cv::Vec3f surrounding_colour(const cv::Mat& picture, cv::Point2d centre, double radius_px) {
  constexpr int kPoints = 32;
  std::array<std::vector<float>, 3> ring;
  for (int i = 0; i < kPoints; ++i) {
    const double angle = 2.0 * CV_PI * i / kPoints;
    const cv::Point at = centre + 1.8 * radius_px * cv::Point2d(std::cos(angle), std::sin(angle));
    if (!at.inside({{}, picture.size()})) continue;
    for (int channel = 0; channel < 3; ++channel) {
      ring[channel].push_back(picture.at<cv::Vec3b>(at)[channel]);
    }
  }
  return {median_of(ring[0]), median_of(ring[1]), median_of(ring[2])};
}

void add_squared_steps(const cv::Mat& plane, uchar value, float weight, cv::Mat& sums) {
  for (int y = 0; y < sums.rows; ++y) {
    const uchar* __restrict row = plane.ptr(y);
    auto* __restrict sum = sums.ptr<float>(y);
    for (int x = 0, end = sums.cols; x < end; ++x) {
      const auto step = static_cast<float>(row[x] - value);
      sum[x] += weight * step * step;
    }
  }
}

}  // namespace

BallAppearance appearance_of(const cv::Mat& picture, cv::Point2d centre, double radius_px) {
  BallAppearance appearance{.radius_px = radius_px};
  const int side = square_about(centre, std::max(0.55 * radius_px, 1.0)).width;
  cv::getRectSubPix(picture, {side, side}, centre, appearance.core);
  const cv::Scalar mean = cv::mean(appearance.core);
  appearance.colour = cv::Vec3d(mean[0], mean[1], mean[2]);
  appearance.texture = rms_distance(appearance.core, appearance.colour);
  appearance.contrast =
      rms_distance(appearance.core, surrounding_colour(picture, centre, radius_px));
  return appearance;
}

BallAppearance recoloured(BallAppearance appearance, const cv::Vec3f& colour) {
  // The colour that was seen lies between the surroundings' and the true one.
  appearance.contrast += std::sqrt(colour_distance_squared(colour - appearance.colour));
  appearance.colour = colour;
  appearance.core =
      cv::Mat(appearance.core.size(), CV_8UC3, cv::Scalar(colour[0], colour[1], colour[2]));
  return appearance;
}

Lingering::Lingering(const BallAppearance& appearance, const cv::Mat& first,
                     std::optional<cv::Point2d> start)
    : appearance_(start ? appearance_of(first, *start, appearance.radius_px) : appearance) {
  const double contrast_squared = appearance_.contrast * appearance_.contrast;
  limit_ = cv::min(0.5 * mismatch(first) - 0.1 * contrast_squared, contrast_squared);
  if (!start) return;
  // Here the first frame shows the ball, and so cannot tell how like it the scene is.
  const double close_match = 0.25 * contrast_squared;
  cv::Mat around =
      limit_(square_about(*start, 2.0 * appearance.radius_px) & cv::Rect({}, first.size()));
  around = cv::min(around, close_match);
  cv::circle(limit_, *start, cvRound(0.7 * appearance.radius_px), close_match, cv::FILLED);
}

// The mean squared colour distance between nine points of the ball's core and the picture, about
// each pixel.
cv::Mat Lingering::mismatch(const cv::Mat& picture) const {
  const int half = appearance_.core.cols / 2;
  cv::Mat padded;
  cv::copyMakeBorder(picture, padded, half, half, half, half, cv::BORDER_REPLICATE);
  cv::Mat planes[3];
  cv::split(padded, planes);
  cv::Mat sums = cv::Mat::zeros(picture.size(), CV_32FC1);
  for (const int y : {0, half, 2 * half}) {
    for (const int x : {0, half, 2 * half}) {
      for (int channel = 0; channel < 3; ++channel) {
        const float weight = (channel == 0 ? 1.0F : kChromaWeight * kChromaWeight) / 9.0F;
        add_squared_steps(planes[channel]({{x, y}, picture.size()}),
                          appearance_.core.at<cv::Vec3b>(y, x)[channel], weight, sums);
      }
    }
  }
  return sums;
}

void Lingering::mark(const cv::Mat& picture, cv::Mat& mask) const {
  // A plain ball matches some way off its centre too, which adds to this reach.
  const cv::Size disc = square_about({}, 1.3 * appearance_.radius_px + 1.0).size();
  cv::Mat present = mismatch(picture) < limit_;
  cv::dilate(present, present, cv::getStructuringElement(cv::MORPH_ELLIPSE, disc));
  mask |= present;
}

}  // namespace slipfit
