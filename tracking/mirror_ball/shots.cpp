#include "tracking/mirror_ball/shots.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/parallel.h"
#include "base/statistics.h"

namespace slipfit {
namespace {

// A box `length` samples long, smoothed by a Gaussian.
cv::Mat1f smear_kernel(double length, double smoothing) {
  length = std::max(length, 0.01);
  const int half = static_cast<int>(std::ceil(length / 2 + 2.5 * smoothing));
  cv::Mat1f kernel(1, 2 * half + 1);
  const double width = smoothing * std::sqrt(2.0);
  for (int x = -half; x <= half; ++x) {
    kernel(x + half) =
        static_cast<float>(std::erf((x + length / 2) / width) - std::erf((x - length / 2) / width));
  }
  return kernel / cv::sum(kernel)[0];
}

}  // namespace

std::vector<Shot> plan_shots(const Clip& clip, const BallOptics& optics, const RoughTrack& track) {
  std::vector<Shot> shots;
  for (std::size_t i = 0; i < track.size(); ++i) {
    if (!track[i]) continue;
    const int frame = clip.frames[i].index;
    shots.push_back({.index = i,
                     .view = BallView(optics, frame, *track[i]),
                     .along = optics.scale.along_m(frame, *track[i]) / optics.radius_m});
  }
  update_motion(shots);
  return shots;
}

void update_views(std::span<Shot> shots, const Clip& clip, const BallOptics& optics) {
  for (Shot& shot : shots) {
    const int frame = clip.frames[shot.index].index;
    const Pixel middle = shot.view.pixel({});
    shot.view = BallView(optics, frame, middle);
    shot.along = optics.scale.along_m(frame, middle) / optics.radius_m;
  }
  update_motion(shots);
}

void update_motion(std::span<Shot> shots) {
  std::vector<double> places;
  for (Shot& shot : shots) {
    // A step square to the ray is a longer one along the groove.
    shot.travel = shot.along + shot.centre.x / std::cos(shot.view.angle_rad());
    places.push_back(shot.travel);
  }
  const double start = quantile_of(places, 0.02);
  const auto count = std::ssize(shots);
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    shots[i].travel -= start;
    // The middle two of four steps: a dropped or a repeated frame leaves them alone.
    std::vector<double> steps;
    for (std::ptrdiff_t to = std::max<std::ptrdiff_t>(i - 1, 1); to <= i + 2 && to < count; ++to) {
      steps.push_back(std::abs(places[to] - places[to - 1]) /
                      static_cast<double>(shots[to].index - shots[to - 1].index));
    }
    shots[i].speed = (quantile_of(steps, 0.49) + quantile_of(steps, 0.5)) / 2;
  }
}

double whole_travel(std::span<const Shot> shots) {
  return std::ranges::max(shots, {}, &Shot::travel).travel;
}

Stretch stretch_of(std::span<const Shot> shots, double from_travel, double to_travel) {
  constexpr int kMostShots = 24;
  const double spacing = (to_travel - from_travel) / kMostShots;
  Stretch stretch;
  double next = from_travel;
  for (const Shot& shot : shots) {
    if (shot.travel < next || shot.travel > to_travel) continue;
    stretch.push_back(&shot);
    next = std::max(next + spacing, shot.travel + spacing / 4);
  }
  if (stretch.empty()) {
    const double middle = (from_travel + to_travel) / 2;
    stretch.push_back(&*std::ranges::min_element(
        shots, {}, [&](const Shot& shot) { return std::abs(shot.travel - middle); }));
  }
  return stretch;
}

double mean_travel(const Stretch& stretch) {
  double sum = 0.0;
  for (const Shot* shot : stretch) sum += shot->travel;
  return sum / static_cast<double>(stretch.size());
}

double softness_of(double radius_px) {
  constexpr double kLensPx = 0.85;
  constexpr double kResamplingSamples = 0.4;
  return std::hypot(kLensPx / radius_px, kResamplingSamples / kShotGrid.per_radius);
}

cv::Mat1f smeared(const cv::Mat1f& plane, double length, double smoothing) {
  cv::Mat1f result;
  cv::sepFilter2D(plane, result, CV_32F, smear_kernel(length * kShotGrid.per_radius, smoothing),
                  smear_kernel(0.0, smoothing), {-1, -1}, 0, cv::BORDER_REPLICATE);
  return result;
}

Patch blurred(const Shot& shot, const Blur& blur, std::size_t planes) {
  if (blur.smoothing == 0.0) return shot.patch;
  // The variances of two smears add.
  const double missing =
      std::sqrt(std::max(blur.speed * blur.speed - shot.speed * shot.speed, 0.0));
  const double length = missing * blur.exposure * std::cos(shot.view.angle_rad());
  Patch result;
  // The sensor adds up light, which is about the square of the luma.
  cv::sqrt(smeared(shot.patch[0].mul(shot.patch[0]), length, blur.smoothing), result[0]);
  if (planes == 1) return result;
  // Colour grows with the light, but in deep shadow it is mostly noise.
  constexpr double kLeastLighting = 0.5;
  const cv::Mat1f lighting = result[0] / (cv::mean(result[0])[0] + 1) + kLeastLighting;
  for (std::size_t plane = 1; plane < planes; ++plane) {
    cv::divide(smeared(shot.patch[plane], length, blur.smoothing), lighting, result[plane]);
  }
  return result;
}

Patch average_of(const Stretch& stretch, const PatchGrid& grid, const MirrorFlow& flow,
                 const Blur& blur, std::size_t planes) {
  std::vector<Patch> aligned(stretch.size());
  parallel_for(stretch.size(), [&](std::size_t i) {
    const Shot& shot = *stretch[i];
    const Patch patch = blurred(shot, blur, planes);
    const cv::Point2f shift = shot.centre * grid.per_radius;
    cv::Mat2f samples(grid.size());
    for (int y = 0; y < samples.rows; ++y) {
      for (int x = 0; x < samples.cols; ++x) {
        samples(y, x) = flow.moved({x, y}, shot.view.angle_rad()) + shift;
      }
    }
    for (std::size_t plane = 0; plane < planes; ++plane) {
      cv::remap(patch[plane], aligned[i][plane], samples, cv::noArray(), cv::INTER_LINEAR,
                cv::BORDER_REPLICATE);
    }
  });
  Patch mean;
  for (std::size_t plane = 0; plane < planes; ++plane) {
    mean[plane] = cv::Mat1f::zeros(grid.size());
    for (const Patch& patch : aligned) mean[plane] += patch[plane];
    mean[plane] /= static_cast<double>(aligned.size());
  }
  return mean;
}

}  // namespace slipfit
