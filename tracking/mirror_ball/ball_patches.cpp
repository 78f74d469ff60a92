#include "tracking/mirror_ball/ball_patches.h"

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

std::vector<BallPatch> plan_patches(const Clip& clip, const BallOptics& optics,
                                    const RoughTrack& track) {
  std::vector<BallPatch> patches;
  for (std::size_t i = 0; i < track.size(); ++i) {
    if (!track[i]) continue;
    const int frame = clip.frames[i].index;
    patches.push_back({.index = i,
                       .view = BallView(optics, frame, *track[i]),
                       .along = optics.scale.along_m(frame, *track[i]) / optics.radius_m});
  }
  update_motion(patches);
  return patches;
}

void update_views(std::span<BallPatch> patches, const Clip& clip, const BallOptics& optics) {
  for (BallPatch& patch : patches) {
    const int frame = clip.frames[patch.index].index;
    const Pixel middle = patch.view.pixel({});
    patch.view = BallView(optics, frame, middle);
    patch.along = optics.scale.along_m(frame, middle) / optics.radius_m;
  }
  update_motion(patches);
}

void update_motion(std::span<BallPatch> patches) {
  std::vector<double> places;
  for (BallPatch& patch : patches) {
    // A step square to the ray is a longer one along the groove.
    patch.travel = patch.along + patch.centre.x / std::cos(patch.view.angle_rad());
    places.push_back(patch.travel);
  }
  const double start = quantile_of(places, 0.02);
  const auto count = std::ssize(patches);
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    patches[i].travel -= start;
    // The middle two of four steps: a dropped or a repeated frame leaves them alone.
    std::vector<double> steps;
    for (std::ptrdiff_t to = std::max<std::ptrdiff_t>(i - 1, 1); to <= i + 2 && to < count; ++to) {
      steps.push_back(std::abs(places[to] - places[to - 1]) /
                      static_cast<double>(patches[to].index - patches[to - 1].index));
    }
    patches[i].speed = (quantile_of(steps, 0.49) + quantile_of(steps, 0.5)) / 2;
  }
}

double whole_travel(std::span<const BallPatch> patches) {
  return std::ranges::max(patches, {}, &BallPatch::travel).travel;
}

PatchGroup patches_between(std::span<const BallPatch> patches, double from_travel,
                           double to_travel) {
  constexpr int kMaxPatches = 24;
  const double spacing = (to_travel - from_travel) / kMaxPatches;
  PatchGroup group;
  double next = from_travel;
  for (const BallPatch& patch : patches) {
    if (patch.travel < next || patch.travel > to_travel) continue;
    group.push_back(&patch);
    next = std::max(next + spacing, patch.travel + spacing / 4);
  }
  if (group.empty()) {
    const double middle = (from_travel + to_travel) / 2;
    group.push_back(&*std::ranges::min_element(
        patches, {}, [&](const BallPatch& patch) { return std::abs(patch.travel - middle); }));
  }
  return group;
}

double mean_travel(const PatchGroup& group) {
  double sum = 0.0;
  for (const BallPatch* patch : group) sum += patch->travel;
  return sum / static_cast<double>(group.size());
}

double softness_of(double radius_px) {
  constexpr double kLensPx = 0.85;
  constexpr double kResamplingSamples = 0.4;
  return std::hypot(kLensPx / radius_px, kResamplingSamples / kPatchGrid.per_radius);
}

cv::Mat1f smeared(const cv::Mat1f& plane, double length, double smoothing) {
  cv::Mat1f result;
  cv::sepFilter2D(plane, result, CV_32F, smear_kernel(length * kPatchGrid.per_radius, smoothing),
                  smear_kernel(0.0, smoothing), {-1, -1}, 0, cv::BORDER_REPLICATE);
  return result;
}

ColourPlanes blurred(const BallPatch& patch, const Blur& blur, std::size_t planes) {
  if (blur.smoothing == 0.0) return patch.image;
  // The variances of two smears add.
  const double missing =
      std::sqrt(std::max(blur.speed * blur.speed - patch.speed * patch.speed, 0.0));
  const double length = missing * blur.exposure * std::cos(patch.view.angle_rad());
  ColourPlanes result;
  // The sensor adds up light, which is about the square of the luma.
  cv::sqrt(smeared(patch.image[0].mul(patch.image[0]), length, blur.smoothing), result[0]);
  if (planes == 1) return result;
  // Colour grows with the light, but in deep shadow it is mostly noise.
  constexpr double kMinLighting = 0.5;
  const cv::Mat1f lighting = result[0] / (cv::mean(result[0])[0] + 1) + kMinLighting;
  for (std::size_t plane = 1; plane < planes; ++plane) {
    cv::divide(smeared(patch.image[plane], length, blur.smoothing), lighting, result[plane]);
  }
  return result;
}

ColourPlanes average_of(const PatchGroup& group, const PatchGrid& grid, const MirrorFlow& flow,
                        const Blur& blur, std::size_t planes) {
  std::vector<ColourPlanes> aligned(group.size());
  parallel_for(group.size(), [&](std::size_t i) {
    const BallPatch& patch = *group[i];
    const ColourPlanes image = blurred(patch, blur, planes);
    const cv::Point2f shift = patch.centre * grid.per_radius;
    cv::Mat2f samples(grid.size());
    for (int y = 0; y < samples.rows; ++y) {
      for (int x = 0; x < samples.cols; ++x) {
        samples(y, x) = flow.moved({x, y}, patch.view.angle_rad()) + shift;
      }
    }
    for (std::size_t plane = 0; plane < planes; ++plane) {
      cv::remap(image[plane], aligned[i][plane], samples, cv::noArray(), cv::INTER_LINEAR,
                cv::BORDER_REPLICATE);
    }
  });
  ColourPlanes mean;
  for (std::size_t plane = 0; plane < planes; ++plane) {
    mean[plane] = cv::Mat1f::zeros(grid.size());
    for (const ColourPlanes& image : aligned) mean[plane] += image[plane];
    mean[plane] /= static_cast<double>(aligned.size());
  }
  return mean;
}

}  // namespace slipfit
