#include "tracking/launches/led_light.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <opencv2/core.hpp>

#include "tracking/ball/robust.h"

namespace slipfit {
namespace {

constexpr double kPatchRadii = 3.5;
constexpr double kGlowRadii = 2.5;
constexpr std::size_t kTemplateFrames = 5;
constexpr double kUsualRateHz = 240.0;

float linear_light(std::uint8_t level) {
  static const std::array<float, 256> table = [] {  // sRGB's curve.
    std::array<float, 256> values{};
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double v = static_cast<double>(i) / 255.0;
      values[i] = static_cast<float>(v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4));
    }
    return values;
  }();
  return table[level];
}

double radii_from(const Circle& led, int x, int y) {
  const double dx = x - led.centre.x;
  const double dy = y - led.centre.y;
  return std::sqrt(dx * dx + dy * dy) / led.radius_px;
}

int brightest_at(const cv::Mat& rgb, int x, int y) {
  const auto& pixel = rgb.at<cv::Vec3b>(y, x);
  return std::max({pixel[0], pixel[1], pixel[2]});
}

// One channel of one pixel.
struct Probe {
  int y = 0;
  int column = 0;  // Three to a pixel.
  float dark = 0.0F;
  float rise = 0.0F;  // From dark to lit, in linear light.
};

// Compares patches with a lit and a dark one: patch = ambient * dark + light * (lit - dark).
class LightMeter {
 public:
  LightMeter(const cv::Mat& lit, const cv::Mat& dark, const Circle& led) {
    const std::array<double, 3> ceilings = saturation_levels(lit, dark, led);
    std::vector<Probe> saturated;
    for (int y = 0; y < lit.rows; ++y) {
      for (int column = 0; column < 3 * lit.cols; ++column) {
        const float floor = linear_light(dark.ptr(y)[column]);
        const Probe probe{y, column, floor, linear_light(lit.ptr(y)[column]) - floor};
        if (radii_from(led, column / 3, y) > kGlowRadii) {
          if (column % 3 == 1) surroundings_.push_back(probe);
        } else if (probe.rise > 0.0F) {
          (lit.ptr(y)[column] < ceilings[column % 3] ? probes_ : saturated).push_back(probe);
        }
      }
    }
    if (probes_.empty()) probes_ = std::move(saturated);
    lit_ambient_ = ambient_in(lit);
    for (Probe& probe : probes_) probe.rise -= static_cast<float>(lit_ambient_ - 1.0) * probe.dark;
    std::erase_if(probes_,
                  [](const Probe& probe) { return probe.rise < 0.1F * probe.dark + 0.002F; });
  }

  // The interquartile mean of the probes' readings, each weighted by its rise squared, and a
  // tenth of their interquartile range as its uncertainty.
  std::pair<double, double> light_in(const cv::Mat& rgb) const {
    const double ambient = ambient_in(rgb);
    std::vector<std::pair<double, double>> readings;
    double total = 0.0;
    for (const Probe& probe : probes_) {
      const double light = linear_light(rgb.ptr(probe.y)[probe.column]) - ambient * probe.dark;
      readings.emplace_back(light / probe.rise, probe.rise * probe.rise);
      total += readings.back().second;
    }
    if (readings.empty()) return {0.5, 1.0};
    std::sort(readings.begin(), readings.end());
    double below = 0.0;
    double sum = 0.0;
    double lowest = readings.front().first;
    double highest = lowest;
    for (const auto& [light, weight] : readings) {
      const double inside = std::min(below + weight, 0.75 * total) - std::max(below, 0.25 * total);
      sum += light * std::max(inside, 0.0);
      if (below <= 0.25 * total) lowest = light;
      if (below <= 0.75 * total) highest = light;
      below += weight;
    }
    return {sum / (0.5 * total), 0.1 * (highest - lowest)};
  }

 private:
  // The level, for each channel, above which the lit LED may have been clipped.
  static std::array<double, 3> saturation_levels(const cv::Mat& lit, const cv::Mat& dark,
                                                 const Circle& led) {
    std::array<std::vector<int>, 3> body;
    std::array<std::vector<int>, 3> unlit;
    for (int y = 0; y < lit.rows; ++y) {
      for (int column = 0; column < 3 * lit.cols; ++column) {
        if (radii_from(led, column / 3, y) > 1.0) continue;
        body[column % 3].push_back(lit.ptr(y)[column]);
        unlit[column % 3].push_back(dark.ptr(y)[column]);
      }
    }
    std::array<double, 3> tops{};
    for (int c = 0; c < 3; ++c) tops[c] = quantile_of(body[c], 0.75);
    const double top = *std::max_element(tops.begin(), tops.end());
    constexpr double kBelowTop = 0.93;
    constexpr double kGlowShare = 0.5;
    std::array<double, 3> ceilings{};
    for (int c = 0; c < 3; ++c) {
      const double floor = quantile_of(unlit[c], 0.5);
      ceilings[c] = tops[c] < kBelowTop * top ? kBelowTop * top : std::lerp(floor, top, kGlowShare);
    }
    return ceilings;
  }

  // The room's light, over that in the dark patch. Mains lamps flicker.
  double ambient_in(const cv::Mat& rgb) const {
    std::vector<float> ratios{1.0F};
    for (const Probe& probe : surroundings_) {
      constexpr float kNoise = 0.003F;
      ratios.push_back((linear_light(rgb.ptr(probe.y)[probe.column]) + kNoise) /
                       (probe.dark + kNoise));
    }
    return quantile_of(std::move(ratios), 0.5);
  }

  std::vector<Probe> probes_;
  std::vector<Probe> surroundings_;
  double lit_ambient_ = 1.0;
};

}  // namespace

Region led_region(const Circle& led, int picture_width, int picture_height) {
  const int reach = cvCeil(kPatchRadii * led.radius_px) + 2;
  const cv::Rect square(cvRound(led.centre.x) - reach, cvRound(led.centre.y) - reach, 2 * reach + 1,
                        2 * reach + 1);
  const cv::Rect seen = square & cv::Rect(0, 0, picture_width, picture_height);
  return {seen.x, seen.y, seen.width, seen.height};
}

double led_level(const cv::Mat& rgb, const Circle& led_in_patch) {
  std::vector<int> levels;
  for_each_pixel_within(led_in_patch, rgb.size(),
                        [&](int x, int y) { levels.push_back(brightest_at(rgb, x, y)); });
  return quantile_of(std::move(levels), 0.7);
}

cv::Mat steady_picture(std::span<const LedPatch> patches, const Circle& led, bool lit) {
  std::vector<std::pair<double, const cv::Mat*>> ranked;
  for (const LedPatch& patch : patches) {
    double sum = 0.0;
    for_each_pixel_within(led, patch.rgb.size(),
                          [&](int x, int y) { sum += brightest_at(patch.rgb, x, y); });
    ranked.emplace_back(lit ? -sum : sum, &patch.rgb);
  }
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  const std::size_t count = std::min(kTemplateFrames, (ranked.size() + 1) / 2);
  cv::Mat steady(patches.front().rgb.size(), CV_8UC3);
  std::array<std::uint8_t, kTemplateFrames> values{};
  for (int y = 0; y < steady.rows; ++y) {
    for (int x = 0; x < 3 * steady.cols; ++x) {
      for (std::size_t k = 0; k < count; ++k) values[k] = ranked[k].second->ptr(y)[x];
      std::nth_element(values.begin(), values.begin() + count / 2, values.begin() + count);
      steady.ptr(y)[x] = values[count / 2];
    }
  }
  return steady;
}

std::vector<FadeSample> fade_samples(std::span<const LedPatch> before,
                                     std::span<const LedPatch> after, const Circle& led_in_patch,
                                     bool comes_on, double frame_rate_hz) {
  const double pace = std::max(1.0, frame_rate_hz / kUsualRateHz);
  const auto frames = [&](int usual, std::span<const LedPatch> available) {
    return std::min(available.size(), static_cast<std::size_t>(usual * pace));
  };
  const cv::Mat old_state =
      steady_picture(before.last(frames(20, before)), led_in_patch, !comes_on);
  const cv::Mat new_state = steady_picture(after.first(frames(14, after)), led_in_patch, comes_on);
  const LightMeter meter(comes_on ? new_state : old_state, comes_on ? old_state : new_state,
                         led_in_patch);
  std::vector<FadeSample> samples;
  for (const auto side : {before.last(frames(4, before)), after.first(frames(4, after))}) {
    for (const LedPatch& patch : side) {
      const auto [light, sigma] = meter.light_in(patch.rgb);
      samples.push_back({patch.tick, comes_on ? 1.0 - light : light, sigma});
    }
  }
  return samples;
}

}  // namespace slipfit
