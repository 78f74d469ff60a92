// Small clips whose frames show their own numbers, stored by the ffmpeg program in many ways.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "acquisition/video/video_log.h"
#include "acquisition/video/video_source.h"
#include "base/input_error.h"
#include "tests/test_files.h"

namespace slipfit::testing {

inline constexpr int clip_frames = 60;
inline constexpr int clip_width = 128;
inline constexpr int clip_height = 64;
inline const cv::Vec3b clip_colour(200, 90, 40);
inline const std::string x264 = "-c:v libx264 -pix_fmt yuv420p -preset veryfast -crf 16";

// The top quarter holds the number in eight blocks, lowest bit first. Below it a ramp drifts, and
// the bottom left corner is clip_colour.
inline cv::Mat numbered_picture(int number) {
  cv::Mat_<cv::Vec3b> rgb(clip_height, clip_width);
  for (int y = 0; y < clip_height; ++y) {
    for (int x = 0; x < clip_width; ++x) {
      const int ramp = 64 + std::abs((4 * x + 3 * y + 2 * number) % 256 - 128);
      const int bit = (number >> (x / 16) & 1) != 0 ? 230 : 25;
      rgb(y, x) = cv::Vec3b::all(static_cast<uchar>(y < 16 ? bit : ramp));
    }
  }
  rgb(cv::Rect(0, 32, 32, 32)) = clip_colour;
  return rgb;
}

inline int number_shown(const VideoFrame& frame) {
  int number = 0;
  for (int bit = 0; bit < 8; ++bit) {
    if (frame.luma.at<uchar>(8, 16 * bit + 8) > 128) number |= 1 << bit;
  }
  return number;
}

inline void ffmpeg(const std::string& arguments) {
  INFO(arguments);
  REQUIRE(std::system(("ffmpeg -v error -y -nostdin " + arguments).c_str()) == 0);
}

class Clips : public ScratchFolder {
 public:
  Clips() {
    silence_video_log();
    std::string bytes;
    for (int number = 0; number < clip_frames; ++number) {
      const cv::Mat rgb = numbered_picture(number);
      bytes.append(rgb.ptr<char>(), rgb.total() * 3);
    }
    write("source.rgb", bytes);
  }

  std::filesystem::path make(const std::string& name, const std::string& options,
                             const std::string& rate = "240") const {
    // Newer ffmpeg refuses a rate for frames that keep their own times.
    const bool keeps_times = options.find("-fps_mode passthrough") != std::string::npos;
    ffmpeg(fmt::format("-f rawvideo -pix_fmt rgb24 -s {}x{} -framerate {} -i '{}' {} {} 'file:{}'",
                       clip_width, clip_height, rate, (*this / "source.rgb").string(),
                       keeps_times ? "" : "-r " + rate, options, (*this / name).string()));
    return *this / name;
  }
};

inline std::vector<VideoFrame> read_all(const VideoSource& video, FrameRange range = {0, 1000},
                                        Decoding decoding = Decoding::exact, int threads = 1) {
  std::vector<VideoFrame> frames;
  const auto reader = video.read(range, decoding, threads);
  while (auto frame = reader->next()) frames.push_back(std::move(*frame));
  return frames;
}

inline const Finding* finding_of(const VideoInfo& info, FindingKind kind) {
  const auto found = std::ranges::find(info.findings, kind, &Finding::kind);
  return found == info.findings.end() ? nullptr : &*found;
}

inline std::string refusal(const std::filesystem::path& path) {
  try {
    static_cast<void>(open_video(path));
  } catch (const InputError& error) {
    return error.file() == path.string() ? error.cause() : "names another file";
  }
  return "not refused";
}

inline bool is_refused_as(const std::filesystem::path& path, const std::string& cause) {
  return refusal(path).find(cause) != std::string::npos;
}

}  // namespace slipfit::testing
