// Collects what a tracker measures in shrunk frames as tracks in the video's own pixels.
#pragma once

#include <optional>
#include <vector>

#include "acquisition/video/video_source.h"
#include "tracking/targets/body_tracks.h"

namespace slipfit {

class TrackRecorder {
 public:
  // All that is recorded is in pixels that are `factor` times as large as the video's.
  TrackRecorder(const VideoInfo& video, std::size_t bodies, FrameRange range, int factor);

  void add_point(std::size_t body, int frame, const BodyPoint& point);
  void add_slipped(int frame) { slipped_.push_back(frame); }
  void add_damaged(int frame);
  // From `frame` to `known`, whose own motion is recorded or is the reference.
  void add_camera_motion(int frame, int known, const cv::Matx33d& known_from_frame);

  [[nodiscard]] BodyTracks finish();

 private:
  const VideoInfo& video_;
  int factor_;
  BodyTracks tracks_;
  std::vector<int> slipped_;
  std::optional<int> first_damaged_;
};

}  // namespace slipfit
