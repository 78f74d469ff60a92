// Small copies of some of the frames, in which launches are searched for.
#pragma once

#include <opencv2/core/mat.hpp>

#include "acquisition/video/video_source.h"
#include "base/geometry.h"

namespace slipfit {

// The search counts time in previews, so it works alike at any capture rate.
inline constexpr double kPreviewsPerSecond = 80.0;

struct PreviewScale {
  int factor = 1;  // Pixels of the picture to one of a preview.
  int step = 1;    // Frames from one preview to the next, on average.

  [[nodiscard]] Pixel to_picture(Pixel in_preview) const;
  [[nodiscard]] Pixel to_preview(Pixel in_picture) const;
};

[[nodiscard]] PreviewScale preview_scale(const VideoInfo& info, double frame_rate_hz);

[[nodiscard]] bool is_in_picture(Pixel place, const VideoInfo& info);

struct Preview {
  VideoFrame picture;
  // The brightest of R, G and B, on luma's scale: luma alone would overlook a red or blue LED.
  cv::Mat brightness;
  double mean_level = 1.0;  // Of the brightness; at least 1.

  [[nodiscard]] int frame() const { return picture.index; }
};

[[nodiscard]] Preview make_preview(const VideoFrame& frame, int factor);

// Whether two previews' brightness differs by no more than noise and flicker. False if either is
// empty.
[[nodiscard]] bool show_same_scene(const cv::Mat& first, const cv::Mat& second);

}  // namespace slipfit
