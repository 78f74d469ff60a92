#include "tracking/targets/track_bodies.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "base/input_error.h"
#include "base/parallel.h"
#include "tracking/targets/ball_refiner.h"
#include "tracking/targets/camera_drift.h"
#include "tracking/targets/chunk_search.h"
#include "tracking/targets/colour_picture.h"

// A clip is taken in chunks, each read three times: to survey the scene, to search for the
// balls, and to measure them against the scene without them.
namespace slipfit {
namespace {

constexpr std::size_t kMaxBalls = 32;

void require_sound(const VideoInfo& info, const std::vector<Circle>& starts, FrameRange range) {
  const std::string file = info.path.string();
  const int last = static_cast<int>(info.frames.size()) - 1;
  if (range.first < 0 || range.first > last || range.last < range.first) {
    throw InputError(file, fmt::format("it has no frames {} to {}", range.first, range.last),
                     fmt::format("Choose frames from 0 to {}, the first one first", last));
  }
  if (starts.empty() || starts.size() > kMaxBalls) {
    throw InputError(file, fmt::format("{} balls were given", starts.size()),
                     fmt::format("Point at 1 to {} of them", kMaxBalls));
  }
  const double largest_px = 0.5 * std::min(info.width, info.height);
  for (const auto& [centre, radius_px] : starts) {
    if (!(centre.x >= 0 && centre.y >= 0 && centre.x <= info.width - 1 &&
          centre.y <= info.height - 1)) {
      throw InputError(
          file,
          fmt::format("the ball at {:g},{:g} lies outside the picture of {} x {} pixels", centre.x,
                      centre.y, info.width, info.height),
          "Give its centre in pixels from the top left corner, as displayed");
    }
    if (!(radius_px >= 1.0 && radius_px <= largest_px)) {
      throw InputError(file, fmt::format("a ball cannot have a radius of {:g} pixels", radius_px),
                       fmt::format("Give one from 1 to {:g}", largest_px));
    }
  }
}

struct Chunk {
  Scene scene;
  ChunkPaths paths;
  cv::Mat empty;
};

using Positions = std::vector<RoughBall>;  // Where one ball may be in one frame.

std::vector<BallStart> starts_at(const std::vector<Circle>& circles) {
  std::vector<BallStart> starts;
  for (const Circle& circle : circles) starts.push_back({circle});
  return starts;
}

class Tracker {
 public:
  Tracker(const VideoSource& video, const std::vector<Circle>& starts, FrameRange range)
      : video_(video),
        factor_(working_factor(starts)),
        balls_(shrunk_circles(starts, factor_)),
        search_(starts_at(balls_), video.info().frames),
        tracks_{.range = range, .findings = video.info().findings} {
    for (const Circle& ball : balls_) refiners_.emplace_back(ball.radius_px);
    tracks_.points.assign(starts.size(),
                          std::vector<std::optional<BodyPoint>>(range.last - range.first + 1));
  }

  BodyTracks run() {
    int first = tracks_.range.first;
    do {
      first = track_chunk(first);
    } while (first < tracks_.range.last);
    report();
    return std::move(tracks_);
  }

 private:
  // A rim of more pixels than this adds time, but no accuracy.
  static int working_factor(const std::vector<Circle>& starts) {
    constexpr double kAmpleRadiusPx = 20.0;
    const double smallest = std::ranges::min(starts, {}, &Circle::radius_px).radius_px;
    return std::max(1, static_cast<int>(smallest / kAmpleRadiusPx));
  }

  static std::vector<Circle> shrunk_circles(std::vector<Circle> circles, int factor) {
    for (Circle& circle : circles) {
      const cv::Point2d centre = to_shrunk({circle.centre.x, circle.centre.y}, factor);
      circle = {{centre.x, centre.y}, circle.radius_px / factor};
    }
    return circles;
  }

  std::function<std::optional<VideoFrame>()> frames_of(FrameRange range) const {
    constexpr int kMaxThreads = 4;  // Decoding is the lesser part of the work.
    const std::shared_ptr<FrameReader> reader =
        video_.read(range, Decoding::exact, std::min(thread_limit(), kMaxThreads));
    return [reader, factor = factor_] {
      std::optional<VideoFrame> frame = reader->next();
      return frame && factor > 1 ? shrunk(*frame, factor) : frame;
    };
  }

  // Returns the chunk's last frame.
  int track_chunk(int first) {
    // A short range borrows some frames after it, in which the ball may have moved on.
    constexpr int kFewestFrames = 15;
    const int last = tracks_.range.last;
    Chunk chunk{survey_scene(frames_of({first, std::max(last, first + kFewestFrames)}), balls_)};
    const Scene& scene = chunk.scene;
    sway_px_ = std::max(sway_px_, scene.largest_sway_px * factor_);
    add_camera_motion(scene);
    search(chunk);
    if (first == tracks_.range.first) learn_balls(chunk);
    const auto next_frame = frames_of({first, std::min(scene.range.last, last)});
    while (const std::optional<VideoFrame> frame = next_frame()) {
      if (frame->damaged) {
        first_damaged_ = first_damaged_.value_or(frame->index);
      } else {
        measure(*frame, chunk);
      }
    }
    return scene.range.last;
  }

  void add_camera_motion(const Scene& scene) {
    std::vector<cv::Matx33d>& maps = tracks_.reference_from_frame;
    if (maps.empty()) maps.push_back(cv::Matx33d::eye());
    const cv::Matx33d up = enlargement(factor_);
    const cv::Matx33d reference_from_canvas =
        maps.back() * up * scene.canvas_from(scene.range.first).inv();
    const int last = std::min(scene.range.last, tracks_.range.last);
    for (int frame = scene.range.first + 1; frame <= last; ++frame) {
      maps.push_back(reference_from_canvas * scene.canvas_from(frame) * up.inv());
    }
  }

  void search(Chunk& chunk) {
    chunk.paths = search_.search(chunk.scene, frames_of(chunk.scene.range));
    chunk.empty = empty_scene(
        chunk.scene, [&](const SceneSample& sample) { return covered_by_balls(chunk, sample); });
  }

  std::vector<Positions> positions_in(const Chunk& chunk, int frame) const {
    const int first = chunk.scene.range.first;
    std::vector<Positions> balls;
    for (std::size_t ball = 0; ball < refiners_.size(); ++ball) {
      balls.push_back(rough_positions(chunk.paths.balls[ball], frame - first,
                                      std::span(video_.info().frames).subspan(first),
                                      refiners_[ball].radius_px()));
    }
    return balls;
  }

  cv::Mat covered_by_balls(const Chunk& chunk, const SceneSample& sample) const {
    cv::Mat mask = cv::Mat::zeros(sample.steady.size(), CV_8UC1);
    for (const Positions& positions : positions_in(chunk, sample.frame.index)) {
      if (positions.empty()) continue;
      const RoughBall& ball = positions.front();
      const cv::Point2d centre =
          mapped(chunk.scene.canvas_from(sample.frame.index), ball.detection.centre);
      const double reach_px = 1.5 * ball.radius_px + 2.0;  // The size is only roughly known.
      cv::line(mask, centre - 0.5 * ball.velocity, centre + 0.5 * ball.velocity, 255,
               cvRound(2.0 * reach_px));
    }
    return mask;
  }

  std::optional<BallScene> scene_of(std::size_t ball, const VideoFrame& frame,
                                    const Chunk& chunk) const {
    const std::vector<Positions> balls = positions_in(chunk, frame.index);
    if (balls[ball].empty()) return std::nullopt;
    BallScene scene{.backdrop = {frame, chunk.empty, chunk.scene.canvas_from(frame.index),
                                 chunk.paths.gains[frame.index - chunk.scene.range.first]},
                    .positions = balls[ball]};
    for (std::size_t other = 0; other < balls.size(); ++other) {
      if (other != ball && !balls[other].empty()) scene.others.push_back(balls[other].front());
    }
    return scene;
  }

  // The user's radius may be far off, and the first look blurred. Then the search is made again.
  void learn_balls(Chunk& chunk) {
    constexpr double kToleratedSizeRatio = 1.45;
    std::vector<BallStart> starts;
    bool sound = true;
    for (std::size_t ball = 0; ball < balls_.size(); ++ball) {
      const BallStart& start = starts.emplace_back(learn_ball(ball, chunk));
      const double ratio = start.circle.radius_px / balls_[ball].radius_px;
      sound &= !start.colour && std::max(ratio, 1.0 / ratio) < kToleratedSizeRatio;
    }
    if (sound) return;
    search_ = ChunkSearch(starts, video_.info().frames);
    search(chunk);
  }

  // From the first samples, up to one in which the ball is lost: what follows may be another thing.
  BallStart learn_ball(std::size_t ball, const Chunk& chunk) {
    constexpr std::size_t kMaxSamples = 9;
    std::vector<BallScene> scenes;
    for (const SceneSample& sample : chunk.scene.samples) {
      std::optional<BallScene> scene = scene_of(ball, sample.frame, chunk);
      if (!scene || scenes.size() == kMaxSamples) break;
      scenes.push_back(std::move(*scene));
    }
    const std::optional<OutlineFit> first = refiners_[ball].learn_size(scenes);
    BallStart start{{balls_[ball].centre, refiners_[ball].radius_px()}};
    if (!first) {
      require_something_at(balls_[ball], chunk.scene.samples.front().frame);
      return start;
    }
    const Outline& outline = first->outline;
    start.circle.centre = {outline.centre.x, outline.centre.y};
    // A streak longer than the ball mixes the scene into all of it.
    if (outline.streak_px > 2.0 * outline.radius_px) start.colour = first->colour;
    return start;
  }

  // A look taken from a bare wall would fit any shadow or ripple of noise.
  void require_something_at(const Circle& ball, const VideoFrame& frame) const {
    constexpr float kMinContrast = 6.0F;
    const cv::Point2d centre(ball.centre.x, ball.centre.y);
    if (appearance_of(colour_picture(frame), centre, ball.radius_px).contrast >= kMinContrast)
      return;
    const cv::Point2d given = from_shrunk(centre, factor_);
    throw InputError(
        video_.info().path.string(),
        fmt::format("no ball stands out at {:.0f},{:.0f} in frame {}", given.x, given.y,
                    frame.index),
        "Check its centre and radius, and name a frame that shows it clearly with --from");
  }

  void measure(const VideoFrame& frame, const Chunk& chunk) {
    for (std::size_t ball = 0; ball < balls_.size(); ++ball) {
      const std::optional<BallScene> scene = scene_of(ball, frame, chunk);
      const std::optional<BodyPoint> point = scene ? refiners_[ball].measure(*scene) : std::nullopt;
      if (!point) continue;
      balls_[ball] = {point->body.centre, refiners_[ball].radius_px()};
      const cv::Point2d centre = from_shrunk({point->body.centre.x, point->body.centre.y}, factor_);
      tracks_.points[ball][frame.index - tracks_.range.first] = {
          Target::of({{centre.x, centre.y}, point->body.radius_px() * factor_}),
          point->sigma_px * factor_};
    }
  }

  void report() {
    const std::string source = video_.info().path.filename().string();
    constexpr double kNoticeablePx = 1.0;
    if (sway_px_ == 0.0) tracks_.reference_from_frame.clear();
    if (sway_px_ > kNoticeablePx) {
      tracks_.findings.push_back({.kind = FindingKind::camera_moved,
                                  .figures = {{"sway_px", sway_px_}},
                                  .source = source});
    }
    if (first_damaged_) {
      tracks_.findings.push_back({.kind = FindingKind::damaged_file,
                                  .figures = {{"first_bad_frame", *first_damaged_}},
                                  .source = source});
    }
  }

  const VideoSource& video_;
  int factor_;                 // By which frames are shrunk. The members below are in those pixels,
  std::vector<Circle> balls_;  // as last measured.
  ChunkSearch search_;
  std::vector<BallRefiner> refiners_;
  BodyTracks tracks_;
  double sway_px_ = 0.0;
  std::optional<int> first_damaged_;
};

}  // namespace

BodyTracks track_bodies(const VideoSource& video, const std::vector<Target>& bodies,
                        FrameRange range) {
  std::vector<Circle> starts;
  for (const Target& body : bodies) starts.push_back({body.centre, body.radius_px()});
  require_sound(video.info(), starts, range);
  range.last = std::min(range.last, static_cast<int>(video.info().frames.size()) - 1);
  return Tracker(video, starts, range).run();
}

}  // namespace slipfit
