// Finds the balls roughly in every frame of a stretch, in pictures so small that each is a few
// pixels wide.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "acquisition/video/video_source.h"
#include "tracking/free_ball/ball_look.h"
#include "tracking/free_ball/path_search.h"
#include "tracking/free_ball/scene.h"
#include "tracking/free_ball/trails.h"

namespace slipfit {

struct BallStart {
  Circle circle;                    // In the first frame.
  std::optional<cv::Vec3f> colour;  // Its own, if that frame shows only a streak.
};

struct StretchPaths {
  std::vector<std::vector<std::optional<Sighting>>> balls;  // [ball][frame - range.first].
  std::vector<double> gains;                                // Of each frame's light.
};

class StretchSearch {
 public:
  // `frames` gives the times, and must outlive this.
  StretchSearch(std::span<const BallStart> starts, std::span<const FrameEntry> frames);

  // Stretches come in order, and each begins with the last frame of the one before.
  [[nodiscard]] StretchPaths search(const Scene& scene,
                                    const std::function<std::optional<VideoFrame>()>& next_frame);

 private:
  cv::Mat scene_without_balls(const Scene& scene) const;
  void begin(const Scene& scene);
  std::vector<std::vector<Sighting>> sightings_in(const VideoFrame& frame, const Scene& scene,
                                                  const cv::Mat& empty, double& gain) const;

  std::span<const FrameEntry> frames_;
  std::vector<BallStart> starts_;
  int factor_ = 1;
  std::vector<BallLook> looks_;                  // These four are in the small pictures' pixels.
  std::vector<std::optional<Sighting>> latest_;  // In the first frame of the next stretch.
  std::vector<Trails> trails_;
  std::optional<PathSearch> paths_;
};

}  // namespace slipfit
