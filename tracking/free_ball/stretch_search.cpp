#include "tracking/free_ball/stretch_search.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "tracking/free_ball/camera_drift.h"
#include "tracking/free_ball/colour_picture.h"

namespace slipfit {

StretchSearch::StretchSearch(std::span<const BallStart> starts, std::span<const FrameEntry> frames)
    : frames_(frames), starts_(starts.begin(), starts.end()) {
  constexpr double kLeastRadiusPx = 3.5;
  const auto radius_of = [](const BallStart& start) { return start.circle.radius_px; };
  const double smallest = radius_of(std::ranges::min(starts, {}, radius_of));
  factor_ = std::max(1, static_cast<int>(smallest / kLeastRadiusPx));
  for (const BallStart& start : starts) {
    const auto [centre, radius_px] = start.circle;
    looks_.push_back({.radius_px = radius_px / factor_});
    latest_.emplace_back(Sighting{to_shrunk({centre.x, centre.y}, factor_), kPerfectLikeness});
    trails_.emplace_back(radius_px / factor_);
  }
}

cv::Mat StretchSearch::scene_without_balls(const Scene& scene) const {
  const cv::Mat first = shrunk_picture(scene.samples.front().steady, factor_);
  std::vector<Lingering> balls;
  for (std::size_t ball = 0; ball < looks_.size(); ++ball) {
    std::optional<cv::Point2d> start;
    if (latest_[ball]) {
      const cv::Point2d in_frame = from_shrunk(latest_[ball]->centre, factor_);
      start = to_shrunk(mapped(scene.canvas_from(scene.range.first), in_frame), factor_);
    }
    balls.emplace_back(looks_[ball], first, start);
    if (start && starts_[ball].colour) balls.emplace_back(looks_[ball], first, std::nullopt);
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

std::vector<std::vector<Sighting>> StretchSearch::sightings_in(const VideoFrame& frame,
                                                               const Scene& scene,
                                                               const cv::Mat& empty,
                                                               double& gain) const {
  std::vector<std::vector<Sighting>> sightings(looks_.size());
  if (frame.damaged) return sightings;
  const cv::Mat picture = shrunk_picture(colour_picture(frame), factor_);
  const cv::Matx33d up = enlargement(factor_);
  cv::Mat behind =
      view_of(empty, up.inv() * scene.canvas_from(frame.index) * up, {{}, picture.size()});
  gain = light_gain(picture, behind);
  behind = brightened(behind, gain);

  for (std::size_t ball = 0; ball < looks_.size(); ++ball) {
    sightings[ball] = find_sightings(picture, behind, looks_[ball]);
  }
  return sightings;
}

// The user's circles may be off centre, and then hold some of the scene. So each ball's look is
// taken twice: there, and where that look is best seen close by.
void StretchSearch::begin(const Scene& scene) {
  const VideoFrame& first = scene.samples.front().frame;
  const cv::Mat picture = shrunk_picture(colour_picture(first), factor_);
  const auto take_looks = [&] {
    for (std::size_t ball = 0; ball < looks_.size(); ++ball) {
      looks_[ball] = look_of(picture, latest_[ball]->centre, looks_[ball].radius_px);
    }
  };
  take_looks();
  double gain = 1.0;
  const auto sightings = sightings_in(first, scene, scene_without_balls(scene), gain);
  std::vector<cv::Point2d> starts;
  std::vector<double> radii_px;
  for (std::size_t ball = 0; ball < looks_.size(); ++ball) {
    const auto close = std::ranges::find_if(sightings[ball], [&](const Sighting& sighting) {
      return cv::norm(sighting.centre - latest_[ball]->centre) < 0.7 * looks_[ball].radius_px &&
             sighting.octave == 0;
    });
    if (close != sightings[ball].end()) latest_[ball]->centre = close->centre;
    starts.push_back(latest_[ball]->centre);
    radii_px.push_back(looks_[ball].radius_px);
  }
  take_looks();
  for (std::size_t ball = 0; ball < looks_.size(); ++ball) {
    if (starts_[ball].colour) looks_[ball] = recoloured(looks_[ball], *starts_[ball].colour);
  }
  paths_.emplace(starts, radii_px, static_cast<double>(frames_[first.index].tick));
}

StretchPaths StretchSearch::search(const Scene& scene,
                                   const std::function<std::optional<VideoFrame>()>& next_frame) {
  const bool continues = paths_.has_value();
  if (!continues) begin(scene);
  const cv::Mat empty = scene_without_balls(scene);
  StretchPaths result;
  const auto next_sightings = [&] {
    const std::optional<VideoFrame> frame = next_frame();
    return frame ? sightings_in(*frame, scene, empty, result.gains.emplace_back(1.0))
                 : std::vector<std::vector<Sighting>>(looks_.size());
  };
  auto next = next_sightings();
  for (int frame = scene.range.first; frame <= scene.range.last; ++frame) {
    auto sightings = std::exchange(next, next_sightings());
    if (frame == scene.range.first && continues) continue;
    const auto time = static_cast<double>(frames_[frame].tick);
    for (std::size_t ball = 0; ball < looks_.size(); ++ball) {
      trails_[ball].link(time, sightings[ball], next[ball]);
    }
    if (frame > scene.range.first) paths_->advance(time, sightings);
  }
  result.balls = paths_->settle();
  for (std::size_t ball = 0; ball < looks_.size(); ++ball) {
    std::vector<std::optional<Sighting>>& path = result.balls[ball];
    path.insert(path.begin(), latest_[ball]);
    latest_[ball] = path.back();
    for (std::optional<Sighting>& sighting : path) {
      if (sighting) sighting->centre = from_shrunk(sighting->centre, factor_);
    }
  }
  return result;
}

}  // namespace slipfit
