// Finds the balls roughly in every frame of a chunk, in pictures so small that each is a few
// pixels wide.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "acquisition/video/video_source.h"
#include "tracking/targets/ball_appearance.h"
#include "tracking/targets/path_search.h"
#include "tracking/targets/scene.h"
#include "tracking/targets/tracklets.h"

namespace slipfit {

struct BallStart {
  Circle circle;                    // In the first frame.
  std::optional<cv::Vec3f> colour;  // Its own, if that frame shows only a streak.
};

struct ChunkPaths {
  std::vector<std::vector<std::optional<BallDetection>>> balls;  // [ball][frame - range.first].
  std::vector<double> gains;                                     // Of each frame's light.
};

class ChunkSearch {
 public:
  // `frames` gives the times, and must outlive this.
  ChunkSearch(std::span<const BallStart> starts, std::span<const FrameEntry> frames);

  // Chunks come in order, and each begins with the last frame of the one before.
  [[nodiscard]] ChunkPaths search(const Scene& scene,
                                  const std::function<std::optional<VideoFrame>()>& next_frame);

 private:
  cv::Mat scene_without_balls(const Scene& scene) const;
  void begin(const Scene& scene);
  std::vector<std::vector<BallDetection>> detections_in(const VideoFrame& frame, const Scene& scene,
                                                        const cv::Mat& empty, double& gain) const;

  std::span<const FrameEntry> frames_;
  std::vector<BallStart> starts_;
  int factor_ = 1;
  std::vector<BallAppearance> appearances_;  // These four are in the small pictures' pixels.
  std::vector<std::optional<BallDetection>> latest_;  // In the first frame of the next chunk.
  std::vector<Tracklets> tracklets_;
  std::optional<PathSearch> paths_;
};

}  // namespace slipfit
