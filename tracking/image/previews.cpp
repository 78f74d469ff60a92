#include "tracking/image/previews.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace slipfit {
namespace {

constexpr int kLongerSidePx = 480;
constexpr int kLongestUnshrunkSidePx = 640;

// By how much the brightest of R, G and B exceeds luma, in 1/64 of a level for each of chroma.
struct ChromaGains {
  std::int16_t red = 0;
  std::int16_t blue = 0;
  std::int16_t green_from_cr = 0;
  std::int16_t green_from_cb = 0;
};
constexpr int kGainBits = 6;

ChromaGains chroma_gains(const ColourCoding& coding) {
  const auto fixed = [](double gain) {
    return static_cast<std::int16_t>(std::lround(gain * (1 << kGainBits)));
  };
  const double red = 2.0 * (1.0 - coding.red_weight);
  const double blue = 2.0 * (1.0 - coding.blue_weight);
  const double green_weight = 1.0 - coding.red_weight - coding.blue_weight;
  return {fixed(red), fixed(blue), fixed(-red * coding.red_weight / green_weight),
          fixed(-blue * coding.blue_weight / green_weight)};
}

cv::Mat brightest_channel(const VideoFrame& frame) {
  const ChromaGains gains = chroma_gains(frame.coding);
  const int width = frame.luma.cols;
  const int chroma_width = frame.cb.cols;
  cv::Mat brightness(frame.luma.size(), CV_8UC1);
  std::vector<std::uint8_t> excess_row(2 * static_cast<std::size_t>(chroma_width));
  std::uint8_t* const excess = excess_row.data();
  for (int y = 0; y < frame.luma.rows; ++y) {
    if (y % 2 == 0) {
      const std::uint8_t* cb = frame.cb.ptr(y / 2);
      const std::uint8_t* cr = frame.cr.ptr(y / 2);
      for (std::ptrdiff_t x = 0; x < chroma_width; ++x) {
        const auto blue = static_cast<std::int16_t>((cb[x] - 128) * gains.blue);
        const auto red = static_cast<std::int16_t>((cr[x] - 128) * gains.red);
        const auto green = static_cast<std::int16_t>((cb[x] - 128) * gains.green_from_cb +
                                                     (cr[x] - 128) * gains.green_from_cr);
        const auto most =
            static_cast<std::uint8_t>(std::max(std::max(red, blue), green) >> kGainBits);
        excess[2 * x] = most;
        excess[2 * x + 1] = most;
      }
    }
    const std::uint8_t* luma = frame.luma.ptr(y);
    std::uint8_t* out = brightness.ptr(y);
    for (int x = 0; x < width; ++x) {
      const auto room = static_cast<std::uint8_t>(255 - luma[x]);
      out[x] = static_cast<std::uint8_t>(luma[x] + std::min(excess[x], room));
    }
  }
  return brightness;
}

}  // namespace

Pixel PreviewScale::to_picture(Pixel in_preview) const {
  const double shift = (factor - 1) / 2.0;
  return {factor * in_preview.x + shift, factor * in_preview.y + shift};
}

Pixel PreviewScale::to_preview(Pixel in_picture) const {
  const double shift = (factor - 1) / 2.0;
  return {(in_picture.x - shift) / factor, (in_picture.y - shift) / factor};
}

PreviewScale preview_scale(const VideoInfo& info, double frame_rate_hz) {
  const int side = std::max(info.width, info.height);
  const int factor = side < kLongestUnshrunkSidePx ? 1 : (side - 1) / kLongerSidePx + 1;
  return {.factor = std::min({factor, info.width, info.height}),
          .step = std::max(1, static_cast<int>(std::lround(frame_rate_hz / kPreviewsPerSecond)))};
}

bool is_in_picture(Pixel place, const VideoInfo& info) {
  return place.x >= -0.5 && place.x < info.width && place.y >= -0.5 && place.y < info.height;
}

Preview make_preview(const VideoFrame& frame, int factor) {
  Preview preview{.picture = shrunk(frame, factor)};
  preview.brightness = brightest_channel(preview.picture);
  preview.mean_level = std::max(cv::mean(preview.brightness)[0], 1.0);
  return preview;
}

bool show_same_scene(const cv::Mat& first, const cv::Mat& second) {
  constexpr double kMinChangeLevels = 14.0;
  constexpr double kMaxChangeLevels = 30.0;
  constexpr double kChangeOverNoise = 8.0;  // Of the mean absolute difference: 6.4 sigma.
  constexpr int kFlickerWindowPx = 41;
  if (first.empty() || second.empty()) return false;
  cv::Mat difference;
  cv::Mat flicker;
  cv::subtract(first, second, difference, cv::noArray(), CV_16S);
  cv::blur(difference, flicker, {kFlickerWindowPx, kFlickerWindowPx});
  cv::absdiff(difference, flicker, difference);
  const double threshold =
      std::clamp(kChangeOverNoise * cv::mean(difference)[0], kMinChangeLevels, kMaxChangeLevels);
  return cv::countNonZero(difference > threshold) < 3;
}

}  // namespace slipfit
