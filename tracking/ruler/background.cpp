// The steady background: each pixel's interquartile mean over frames of the launch.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <opencv2/imgproc.hpp>
#include <utility>
#include <vector>

#include "acquisition/parallel.h"
#include "tracking/ruler/sway.h"
#include "tracking/ruler/travel_line.h"

namespace slipfit {
namespace {

constexpr int kFrames = 16;
constexpr int kRun = 128;  // Pixels sorted side by side, which the compiler vectorises.
using Run = std::array<std::uint8_t, kRun>;

// From when the ball has left its place, and the hand with it, to its last sighting.
std::vector<const VideoFrame*> frames_in_motion(const Clip& clip, const BallPath& path) {
  const cv::Point2d rest = to_point(path.sightings.front().centre);
  const auto moved = std::ranges::find_if(path.sightings, [&](const BallPath::Sighting& sighting) {
    return cv::norm(to_point(sighting.centre) - rest) > path.radius_px;
  });
  const int first = moved == path.sightings.end() ? 0 : moved->frame;
  std::vector<const VideoFrame*> frames;
  for (const VideoFrame& frame : clip.frames) {
    if (!frame.damaged && frame.index >= first && frame.index <= path.sightings.back().frame) {
      frames.push_back(&frame);
    }
  }
  if (frames.empty()) {
    for (const VideoFrame& frame : clip.frames) frames.push_back(&frame);
  }
  return frames;
}

cv::Mat steadied(const VideoFrame& frame, const ClipView& view, const Sway& sway) {
  if (sway.steady_from_frame.empty()) return frame.luma;
  const cv::Matx33d picture_from_clip(1, 0, view.region.x, 0, 1, view.region.y, 0, 0, 1);
  const cv::Matx33d homography = picture_from_clip.inv() *
                                 sway.steady_from_frame[frame.index - sway.first_frame] *
                                 picture_from_clip;
  cv::Mat warped;
  cv::warpPerspective(frame.luma, warped, homography, frame.luma.size(), cv::INTER_LINEAR,
                      cv::BORDER_REPLICATE);
  return warped;
}

// The comparisons of Batcher's odd-even merge sort.
std::vector<std::pair<int, int>> sorting_network() {
  std::vector<std::pair<int, int>> pairs;
  for (int block = 1; block < kFrames; block *= 2) {
    for (int gap = block; gap >= 1; gap /= 2) {
      for (int start = gap % block; start + gap < kFrames; start += 2 * gap) {
        for (int i = start; i < start + gap && i + gap < kFrames; ++i) {
          if (i / (2 * block) == (i + gap) / (2 * block)) pairs.emplace_back(i, i + gap);
        }
      }
    }
  }
  return pairs;
}

void order(Run& __restrict low, Run& __restrict high) {
  for (int x = 0; x < kRun; ++x) {
    const std::uint8_t a = low[x];
    const std::uint8_t b = high[x];
    low[x] = a < b ? a : b;
    high[x] = a < b ? b : a;
  }
}

void average_row(const std::array<cv::Mat, kFrames>& lumas, int y, cv::Mat& background) {
  static const auto network = sorting_network();
  std::array<Run, kFrames> runs{};
  for (int start = 0; start < background.cols; start += kRun) {
    const int width = std::min(kRun, background.cols - start);
    for (int i = 0; i < kFrames; ++i) std::memcpy(runs[i].data(), lumas[i].ptr(y, start), width);
    for (const auto& [low, high] : network) order(runs[low], runs[high]);
    std::array<std::uint16_t, kRun> sums{};
    for (int i = kFrames / 4; i < 3 * kFrames / 4; ++i) {
      for (int x = 0; x < kRun; ++x) sums[x] += runs[i][x];
    }
    auto* means = background.ptr<float>(y, start);
    for (int x = 0; x < width; ++x) means[x] = static_cast<float>(sums[x]) * (2.0F / kFrames);
  }
}

}  // namespace

cv::Mat steady_background(const Clip& clip, const BallPath& path, const Sway& sway) {
  const std::vector<const VideoFrame*> frames = frames_in_motion(clip, path);
  std::array<cv::Mat, kFrames> lumas;
  parallel_for(kFrames, [&](std::size_t i) {
    lumas[i] = steadied(*frames[i * (frames.size() - 1) / (kFrames - 1)], clip.view, sway);
  });
  cv::Mat background(lumas[0].size(), CV_32FC1);
  for (int y = 0; y < background.rows; ++y) average_row(lumas, y, background);
  return background;
}

}  // namespace slipfit
