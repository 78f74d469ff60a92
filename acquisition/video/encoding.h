// Compresses pictures and videos, for reports. Pictures are CV_8UC3, in R, G, B order.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <span>
#include <string>
#include <vector>

namespace slipfit {

[[nodiscard]] std::vector<std::uint8_t> encode_jpeg(const cv::Mat& rgb, int quality_percent = 80);
[[nodiscard]] std::vector<std::uint8_t> encode_png(const cv::Mat& rgb);
[[nodiscard]] std::string encode_base64(std::span<const std::uint8_t> bytes);

// Writes an MP4 file that browsers play.
class VideoWriter {
 public:
  VideoWriter(const std::filesystem::path& path, int width, int height, int rate_hz);
  ~VideoWriter();
  void add(const cv::Mat& rgb);
  void finish();  // The file is whole only after this.

 private:
  struct Encoder;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace slipfit
