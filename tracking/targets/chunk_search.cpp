#include "tracking/targets/chunk_search.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "tracking/image/colour_picture.h"
#include "tracking/stabilization/camera_drift.h"

namespace slipfit {

ChunkSearch::ChunkSearch(std::span<const BallStart> starts, std::span<const FrameEntry> frames)
    : frames_(frames), starts_(starts.begin(), starts.end()) {
  constexpr double kMinRadiusPx = 3.5;
  const auto radius_of = [](const BallStart& start) { return start.circle.radius_px; };
  const double smallest = radius_of(std::ranges::min(starts, {}, radius_of));
  factor_ = std::max(1, static_cast<int>(smallest / kMinRadiusPx));
  for (const BallStart& start : starts) {
    const auto [centre, radius_px] = start.circle;
    appearances_.push_back({.radius_px = radius_px / factor_});
    latest_.emplace_back(BallDetection{to_shrunk({centre.x, centre.y}, factor_), kPerfectScore});
    tracklets_.emplace_back(radius_px / factor_);
  }
}

cv::Mat ChunkSearch::scene_without_balls(const Scene& scene) const {
  const cv::Mat first = shrunk_picture(scene.samples.front().steady, factor_);
  std::vector<Lingering> balls;
  for (std::size_t ball = 0; ball < appearances_.size(); ++ball) {
    std::optional<cv::Point2d> start;
    if (latest_[ball]) {
      const cv::Point2d in_frame = from_shrunk(latest_[ball]->centre, factor_);
      start = to_shrunk(mapped(scene.canvas_from(scene.range.first), in_frame), factor_);
    }
    balls.emplace_back(appearances_[ball], first, start);
    if (start && starts_[ball].colour) balls.emplace_back(appearances_[ball], first, std::nullopt);
  }
  const cv::Mat empty = empty_scene(scene, [&](const SceneSample& sample) {
    const cv::Mat small = shrunk_picture(sample.steady, factor_);
    cv::Mat small_mask = cv::Mat::zeros(small.size(), CV_8UC1);
    for (const Lingering& ball : balls) ball.mark(small, small_mask);
    cv::Mat mask = cv::Mat::zeros(sample.steady.size(), CV_8UC1);
    const cv::Rect covered({}, small.size() * factor_);
    cv::resize(small_mask, mask(covered), covered.size(), 0, 0, cv::INTER_NEAREST);
    return mask;
  });
  return shrunk_picture(empty, factor_);
}

std::vector<std::vector<BallDetection>> ChunkSearch::detections_in(const VideoFrame& frame,
                                                                   const Scene& scene,
                                                                   const cv::Mat& empty,
                                                                   double& gain) const {
  std::vector<std::vector<BallDetection>> detections(appearances_.size());
  if (frame.damaged) return detections;
  const cv::Mat picture = shrunk_picture(colour_picture(frame), factor_);
  const cv::Matx33d up = enlargement(factor_);
  cv::Mat behind =
      view_of(empty, up.inv() * scene.canvas_from(frame.index) * up, {{}, picture.size()});
  gain = light_gain(picture, behind);
  behind = brightened(behind, gain);

  for (std::size_t ball = 0; ball < appearances_.size(); ++ball) {
    detections[ball] = find_detections(picture, behind, appearances_[ball]);
  }
  return detections;
}

// The user's circles may be off centre, and then hold some of the scene. So each ball's look is
// taken twice: there, and where that look is best seen close by.
void ChunkSearch::begin(const Scene& scene) {
  const VideoFrame& first = scene.samples.front().frame;
  const cv::Mat picture = shrunk_picture(colour_picture(first), factor_);
  const auto take_appearances = [&] {
    for (std::size_t ball = 0; ball < appearances_.size(); ++ball) {
      appearances_[ball] =
          appearance_of(picture, latest_[ball]->centre, appearances_[ball].radius_px);
    }
  };
  take_appearances();
  double gain = 1.0;
  const auto detections = detections_in(first, scene, scene_without_balls(scene), gain);
  std::vector<cv::Point2d> starts;
  std::vector<double> radii_px;
  for (std::size_t ball = 0; ball < appearances_.size(); ++ball) {
    const auto close = std::ranges::find_if(detections[ball], [&](const BallDetection& detection) {
      return cv::norm(detection.centre - latest_[ball]->centre) <
                 0.7 * appearances_[ball].radius_px &&
             detection.octave == 0;
    });
    if (close != detections[ball].end()) latest_[ball]->centre = close->centre;
    starts.push_back(latest_[ball]->centre);
    radii_px.push_back(appearances_[ball].radius_px);
  }
  take_appearances();
  for (std::size_t ball = 0; ball < appearances_.size(); ++ball) {
    if (starts_[ball].colour)
      appearances_[ball] = recoloured(appearances_[ball], *starts_[ball].colour);
  }
  paths_.emplace(starts, radii_px, static_cast<double>(frames_[first.index].tick));
}

ChunkPaths ChunkSearch::search(const Scene& scene,
                               const std::function<std::optional<VideoFrame>()>& next_frame) {
  const bool continues = paths_.has_value();
  if (!continues) begin(scene);
  const cv::Mat empty = scene_without_balls(scene);
  ChunkPaths result;
  const auto next_detections = [&] {
    const std::optional<VideoFrame> frame = next_frame();
    return frame ? detections_in(*frame, scene, empty, result.gains.emplace_back(1.0))
                 : std::vector<std::vector<BallDetection>>(appearances_.size());
  };
  auto next = next_detections();
  for (int frame = scene.range.first; frame <= scene.range.last; ++frame) {
    auto detections = std::exchange(next, next_detections());
    if (frame == scene.range.first && continues) continue;
    const auto time = static_cast<double>(frames_[frame].tick);
    for (std::size_t ball = 0; ball < appearances_.size(); ++ball) {
      tracklets_[ball].link(time, detections[ball], next[ball]);
    }
    if (frame > scene.range.first) paths_->advance(time, detections);
  }
  result.balls = paths_->settle();
  for (std::size_t ball = 0; ball < appearances_.size(); ++ball) {
    std::vector<std::optional<BallDetection>>& path = result.balls[ball];
    path.insert(path.begin(), latest_[ball]);
    latest_[ball] = path.back();
    for (std::optional<BallDetection>& detection : path) {
      if (detection) detection->centre = from_shrunk(detection->centre, factor_);
    }
  }
  return result;
}

}  // namespace slipfit
