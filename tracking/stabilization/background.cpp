#include "tracking/stabilization/background.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <opencv2/core.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "tracking/image/travel_line.h"

namespace slipfit {
namespace {

constexpr int kRun = 128;  // Pixels sorted side by side, which the compiler vectorises.
using PixelRun = std::array<std::uint8_t, kRun>;

// From when the ball has left its place, and the hand with it, to its last detection.
std::vector<const VideoFrame*> frames_in_motion(const Clip& clip, const RoughPath& path) {
  const cv::Point2d rest = to_point(path.points.front().centre);
  const auto moved = std::ranges::find_if(path.points, [&](const PathPoint& detection) {
    return cv::norm(to_point(detection.centre) - rest) > path.radius_px;
  });
  const int first = moved == path.points.end() ? 0 : moved->frame;
  std::vector<const VideoFrame*> frames;
  for (const VideoFrame& frame : clip.frames) {
    if (!frame.damaged && frame.index >= first && frame.index <= path.points.back().frame) {
      frames.push_back(&frame);
    }
  }
  if (frames.empty()) {
    for (const VideoFrame& frame : clip.frames) frames.push_back(&frame);
  }
  return frames;
}

// A frame, read at the places of the reference frame.
class StabilizedFrame {
 public:
  StabilizedFrame(const VideoFrame& frame, const ClipView& view, const CameraMotion& motion)
      : luma_(frame.luma) {
    if (motion.reference_from_frame.empty()) return;
    const cv::Matx33d picture_from_clip(1, 0, view.region.x, 0, 1, view.region.y, 0, 0, 1);
    frame_from_reference_ = picture_from_clip.inv() *
                            motion.reference_from_frame[frame.index - motion.first_frame].inv() *
                            picture_from_clip;
  }

  void read(int x, int y, PixelRun& run) const {
    if (!frame_from_reference_) {
      std::memcpy(run.data(), luma_.ptr(y, x), std::min(kRun, luma_.cols - x));
      return;
    }
    for (int start = 0; start < kRun; start += kPiece) read_piece(x + start, y, &run[start]);
  }

 private:
  // Sway shifts so short a piece of a row all alike, which is ten times as fast as warping it.
  static constexpr int kPiece = 32;

  void read_piece(int x, int y, std::uint8_t* __restrict piece) const {
    constexpr int kOne = 16;  // Steps in a pixel; the four weights then add up to 256.
    constexpr int kMiddle = kPiece / 2;
    const cv::Vec3d place = *frame_from_reference_ * cv::Vec3d(x + kMiddle, y, 1.0);
    const int fine_x = cvRound((place[0] / place[2] - kMiddle) * kOne);
    const int fine_y =
        std::clamp(cvRound(place[1] / place[2] * kOne), 0, (luma_.rows - 1) * kOne - 1);
    const int left = cvFloor(1.0 * fine_x / kOne);
    const std::uint8_t* top = luma_.ptr(fine_y / kOne);
    const std::uint8_t* bottom = luma_.ptr(fine_y / kOne + 1);
    const auto rightwards = static_cast<std::uint16_t>(fine_x - left * kOne);
    const auto downwards = static_cast<std::uint16_t>(fine_y % kOne);
    const auto mix = [&](int a, int b) {
      const std::uint16_t upper = (kOne - rightwards) * top[a] + rightwards * top[b];
      const std::uint16_t lower = (kOne - rightwards) * bottom[a] + rightwards * bottom[b];
      const std::uint16_t sum = (kOne - downwards) * upper + downwards * lower + kOne * kOne / 2;
      return static_cast<std::uint8_t>(sum / (kOne * kOne));
    };
    if (left >= 0 && left + kPiece < luma_.cols) {
      for (int i = 0; i < kPiece; ++i) piece[i] = mix(left + i, left + i + 1);
    } else {
      const auto within = [&](int column) { return std::clamp(column, 0, luma_.cols - 1); };
      for (int i = 0; i < kPiece; ++i) piece[i] = mix(within(left + i), within(left + i + 1));
    }
  }

  cv::Mat luma_;
  std::optional<cv::Matx33d> frame_from_reference_;
};

// The comparisons of Batcher's odd-even merge sort.
std::vector<std::pair<int, int>> sorting_network() {
  std::vector<std::pair<int, int>> pairs;
  for (int block = 1; block < kBackgroundSamples; block *= 2) {
    for (int gap = block; gap >= 1; gap /= 2) {
      for (int start = gap % block; start + gap < kBackgroundSamples; start += 2 * gap) {
        for (int i = start; i < start + gap && i + gap < kBackgroundSamples; ++i) {
          if (i / (2 * block) == (i + gap) / (2 * block)) pairs.emplace_back(i, i + gap);
        }
      }
    }
  }
  return pairs;
}

void order(PixelRun& __restrict low, PixelRun& __restrict high) {
  for (int x = 0; x < kRun; ++x) {
    const std::uint8_t a = low[x];
    const std::uint8_t b = high[x];
    low[x] = a < b ? a : b;
    high[x] = a < b ? b : a;
  }
}

void average_row(const std::vector<StabilizedFrame>& frames, int y, cv::Mat& background) {
  static const auto network = sorting_network();
  std::array<PixelRun, kBackgroundSamples> runs{};
  for (int start = 0; start < background.cols; start += kRun) {
    const int width = std::min(kRun, background.cols - start);
    for (int i = 0; i < kBackgroundSamples; ++i) frames[i].read(start, y, runs[i]);
    for (const auto& [low, high] : network) order(runs[low], runs[high]);
    std::array<std::uint16_t, kRun> sums{};
    for (int i = kBackgroundSamples / 4; i < 3 * kBackgroundSamples / 4; ++i) {
      for (int x = 0; x < kRun; ++x) sums[x] += runs[i][x];
    }
    auto* means = background.ptr<float>(y, start);
    for (int x = 0; x < width; ++x)
      means[x] = static_cast<float>(sums[x]) * (2.0F / kBackgroundSamples);
  }
}

}  // namespace

cv::Mat background_luma(const Clip& clip, const RoughPath& path, const CameraMotion& motion) {
  const std::vector<const VideoFrame*> moving = frames_in_motion(clip, path);
  std::vector<StabilizedFrame> frames;
  for (std::size_t i = 0; i < kBackgroundSamples; ++i) {
    frames.emplace_back(*moving[i * (moving.size() - 1) / (kBackgroundSamples - 1)], clip.view,
                        motion);
  }
  cv::Mat background(clip.frames.front().luma.size(), CV_32FC1);
  constexpr int kJobs = 4;
  parallel_for(kJobs, [&](std::size_t job) {
    for (int y = static_cast<int>(job); y < background.rows; y += kJobs)
      average_row(frames, y, background);
  });
  return background;
}

}  // namespace slipfit
