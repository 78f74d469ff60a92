#include "tracking/free_ball/track_balls.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "base/input_error.h"
#include "base/parallel.h"
#include "tracking/free_ball/ball_gauge.h"
#include "tracking/free_ball/camera_drift.h"
#include "tracking/free_ball/colour_picture.h"
#include "tracking/free_ball/stretch_search.h"

// A clip is taken in stretches, each read three times: to survey the scene, to search for the
// balls, and to measure them against the scene without them.
namespace slipfit {
namespace {

constexpr std::size_t kMostBalls = 32;

void require_sound(const VideoInfo& info, const std::vector<Circle>& starts, FrameRange range) {
  const std::string file = info.path.string();
  const int last = static_cast<int>(info.frames.size()) - 1;
  if (range.first < 0 || range.first > last || range.last < range.first) {
    throw InputError(file, fmt::format("it has no frames {} to {}", range.first, range.last),
                     fmt::format("Choose frames from 0 to {}, the first one first", last));
  }
  if (starts.empty() || starts.size() > kMostBalls) {
    throw InputError(file, fmt::format("{} balls were given", starts.size()),
                     fmt::format("Point at 1 to {} of them", kMostBalls));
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

struct Stretch {
  Scene scene;
  StretchPaths paths;
  cv::Mat empty;
};

using Places = std::vector<RoughBall>;  // Where one ball may be in one frame.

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
    for (const Circle& ball : balls_) gauges_.emplace_back(ball.radius_px);
    tracks_.points.assign(starts.size(),
                          std::vector<std::optional<BallPoint>>(range.last - range.first + 1));
  }

  BallTracks run() {
    int first = tracks_.range.first;
    do {
      first = track_stretch(first);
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
    constexpr int kMostThreads = 4;  // Decoding is the lesser part of the work.
    const std::shared_ptr<FrameReader> reader =
        video_.read(range, Decoding::exact, std::min(thread_limit(), kMostThreads));
    return [reader, factor = factor_] {
      std::optional<VideoFrame> frame = reader->next();
      return frame && factor > 1 ? shrunk(*frame, factor) : frame;
    };
  }

  // Returns the stretch's last frame.
  int track_stretch(int first) {
    // A short range borrows some frames after it, in which the ball may have moved on.
    constexpr int kFewestFrames = 15;
    const int last = tracks_.range.last;
    Stretch stretch{
        survey_scene(frames_of({first, std::max(last, first + kFewestFrames)}), balls_)};
    const Scene& scene = stretch.scene;
    sway_px_ = std::max(sway_px_, scene.largest_sway_px * factor_);
    search(stretch);
    if (first == tracks_.range.first) learn_balls(stretch);
    const auto next_frame = frames_of({first, std::min(scene.range.last, last)});
    while (const std::optional<VideoFrame> frame = next_frame()) {
      if (frame->damaged) {
        first_damaged_ = first_damaged_.value_or(frame->index);
      } else {
        measure(*frame, stretch);
      }
    }
    return scene.range.last;
  }

  void search(Stretch& stretch) {
    stretch.paths = search_.search(stretch.scene, frames_of(stretch.scene.range));
    stretch.empty = empty_scene(stretch.scene, [&](const SceneSample& sample) {
      return covered_by_balls(stretch, sample);
    });
  }

  std::vector<Places> places_in(const Stretch& stretch, int frame) const {
    const int first = stretch.scene.range.first;
    std::vector<Places> balls;
    for (std::size_t ball = 0; ball < gauges_.size(); ++ball) {
      balls.push_back(rough_places(stretch.paths.balls[ball], frame - first,
                                   std::span(video_.info().frames).subspan(first),
                                   gauges_[ball].radius_px()));
    }
    return balls;
  }

  cv::Mat covered_by_balls(const Stretch& stretch, const SceneSample& sample) const {
    cv::Mat mask = cv::Mat::zeros(sample.steady.size(), CV_8UC1);
    for (const Places& places : places_in(stretch, sample.frame.index)) {
      if (places.empty()) continue;
      const RoughBall& ball = places.front();
      const cv::Point2d centre =
          mapped(stretch.scene.canvas_from(sample.frame.index), ball.sighting.centre);
      const double reach_px = 1.5 * ball.radius_px + 2.0;  // The size is only roughly known.
      cv::line(mask, centre - 0.5 * ball.velocity, centre + 0.5 * ball.velocity, 255,
               cvRound(2.0 * reach_px));
    }
    return mask;
  }

  std::optional<BallScene> scene_of(std::size_t ball, const VideoFrame& frame,
                                    const Stretch& stretch) const {
    const std::vector<Places> balls = places_in(stretch, frame.index);
    if (balls[ball].empty()) return std::nullopt;
    BallScene scene{.backdrop = {frame, stretch.empty, stretch.scene.canvas_from(frame.index),
                                 stretch.paths.gains[frame.index - stretch.scene.range.first]},
                    .places = balls[ball]};
    for (std::size_t other = 0; other < balls.size(); ++other) {
      if (other != ball && !balls[other].empty()) scene.others.push_back(balls[other].front());
    }
    return scene;
  }

  // The user's radius may be far off, and the first look blurred. Then the search is made again.
  void learn_balls(Stretch& stretch) {
    constexpr double kToleratedSizeRatio = 1.45;
    std::vector<BallStart> starts;
    bool sound = true;
    for (std::size_t ball = 0; ball < balls_.size(); ++ball) {
      const BallStart& start = starts.emplace_back(learn_ball(ball, stretch));
      const double ratio = start.circle.radius_px / balls_[ball].radius_px;
      sound &= !start.colour && std::max(ratio, 1.0 / ratio) < kToleratedSizeRatio;
    }
    if (sound) return;
    search_ = StretchSearch(starts, video_.info().frames);
    search(stretch);
  }

  // From the first samples, up to one in which the ball is lost: what follows may be another thing.
  BallStart learn_ball(std::size_t ball, const Stretch& stretch) {
    constexpr std::size_t kMostSamples = 9;
    std::vector<BallScene> scenes;
    for (const SceneSample& sample : stretch.scene.samples) {
      std::optional<BallScene> scene = scene_of(ball, sample.frame, stretch);
      if (!scene || scenes.size() == kMostSamples) break;
      scenes.push_back(std::move(*scene));
    }
    const std::optional<OutlineFit> first = gauges_[ball].learn_size(scenes);
    BallStart start{{balls_[ball].centre, gauges_[ball].radius_px()}};
    if (!first) {
      require_something_at(balls_[ball], stretch.scene.samples.front().frame);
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
    constexpr float kLeastContrast = 6.0F;
    const cv::Point2d centre(ball.centre.x, ball.centre.y);
    if (look_of(colour_picture(frame), centre, ball.radius_px).contrast >= kLeastContrast) return;
    const cv::Point2d given = from_shrunk(centre, factor_);
    throw InputError(
        video_.info().path.string(),
        fmt::format("no ball stands out at {:.0f},{:.0f} in frame {}", given.x, given.y,
                    frame.index),
        "Check its centre and radius, and name a frame that shows it clearly with --from");
  }

  void measure(const VideoFrame& frame, const Stretch& stretch) {
    for (std::size_t ball = 0; ball < balls_.size(); ++ball) {
      const std::optional<BallScene> scene = scene_of(ball, frame, stretch);
      const std::optional<BallPoint> point = scene ? gauges_[ball].measure(*scene) : std::nullopt;
      if (!point) continue;
      balls_[ball] = {point->centre, gauges_[ball].radius_px()};
      const cv::Point2d centre = from_shrunk({point->centre.x, point->centre.y}, factor_);
      tracks_.points[ball][frame.index - tracks_.range.first] = {{centre.x, centre.y},
                                                                 point->sigma_px * factor_};
    }
  }

  void report() {
    const std::string source = video_.info().path.filename().string();
    constexpr double kNoticeablePx = 1.0;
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
  StretchSearch search_;
  std::vector<BallGauge> gauges_;
  BallTracks tracks_;
  double sway_px_ = 0.0;
  std::optional<int> first_damaged_;
};

}  // namespace

BallTracks track_balls(const VideoSource& video, const std::vector<Circle>& starts,
                       FrameRange range) {
  require_sound(video.info(), starts, range);
  range.last = std::min(range.last, static_cast<int>(video.info().frames.size()) - 1);
  return Tracker(video, starts, range).run();
}

}  // namespace slipfit
