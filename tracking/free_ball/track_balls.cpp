#include "tracking/free_ball/track_balls.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "acquisition/input_error.h"
#include "acquisition/parallel.h"
#include "tracking/free_ball/ball_gauge.h"
#include "tracking/free_ball/camera_drift.h"
#include "tracking/free_ball/colour_picture.h"
#include "tracking/free_ball/stretch_search.h"

// A clip is taken in stretches, each read three times: to survey the scene, to search for the
// balls, and to measure them against the scene without them.
namespace slipfit {
namespace {

constexpr std::size_t most_balls = 32;

void require_sound(const VideoInfo& info, const std::vector<Circle>& starts, FrameRange range) {
  const std::string file = info.path.string();
  const int last = static_cast<int>(info.frames.size()) - 1;
  if (range.first < 0 || range.first > last || range.last < range.first) {
    throw InputError(file, fmt::format("it has no frames {} to {}", range.first, range.last),
                     fmt::format("Choose frames from 0 to {}, the first one first", last));
  }
  if (starts.empty() || starts.size() > most_balls) {
    throw InputError(file, fmt::format("{} balls were given", starts.size()),
                     fmt::format("Point at 1 to {} of them", most_balls));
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

RoughBall rough_ball(const std::vector<std::optional<Sighting>>& path, int at,
                     std::span<const FrameEntry> frames, double radius_px) {
  const auto hop_to = [&](int other) -> std::optional<cv::Point2d> {
    if (other < 0 || other >= std::ssize(path) || !path[other]) return std::nullopt;
    return (path[other]->centre - path[at]->centre) /
           static_cast<double>(frames[other].tick - frames[at].tick);
  };
  const std::optional<cv::Point2d> before = hop_to(at - 1);
  const std::optional<cv::Point2d> after = hop_to(at + 1);
  RoughBall ball{*path[at], before.value_or(after.value_or(cv::Point2d())), 0.0, radius_px};
  if (!before || !after) return ball;
  ball.swerve = cv::norm(*after - *before);
  // In a bounce the mean of the two hops says nothing of the streak.
  const cv::Point2d longer = cv::norm(*before) > cv::norm(*after) ? *before : *after;
  ball.velocity = 0.5 * (before->dot(*after) > 0.0 ? *before + *after : longer);
  return ball;
}

class Tracker {
 public:
  Tracker(const VideoSource& video, const std::vector<Circle>& starts, FrameRange range)
      : video_(video),
        factor_(working_factor(starts)),
        balls_(shrunk_circles(starts, factor_)),
        search_(balls_, video.info().frames),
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
    constexpr double ample_radius_px = 20.0;
    const double smallest = std::ranges::min(starts, {}, &Circle::radius_px).radius_px;
    return std::max(1, static_cast<int>(smallest / ample_radius_px));
  }

  static std::vector<Circle> shrunk_circles(std::vector<Circle> circles, int factor) {
    for (Circle& circle : circles) {
      const cv::Point2d centre = to_shrunk({circle.centre.x, circle.centre.y}, factor);
      circle = {{centre.x, centre.y}, circle.radius_px / factor};
    }
    return circles;
  }

  std::function<std::optional<VideoFrame>()> frames_of(FrameRange range) const {
    constexpr int most_threads = 4;  // Decoding is the lesser part of the work.
    const std::shared_ptr<FrameReader> reader =
        video_.read(range, Decoding::exact, std::min(thread_limit(), most_threads));
    return [reader, factor = factor_] {
      std::optional<VideoFrame> frame = reader->next();
      return frame && factor > 1 ? shrunk(*frame, factor) : frame;
    };
  }

  // Returns the stretch's last frame.
  int track_stretch(int first) {
    // A short range borrows some frames after it, in which the ball may have moved on.
    constexpr int fewest_frames = 15;
    const int last = tracks_.range.last;
    const Scene scene =
        survey_scene(frames_of({first, std::max(last, first + fewest_frames)}), balls_);
    sway_px_ = std::max(sway_px_, scene.largest_sway_px * factor_);
    const StretchPaths paths = search_.search(scene, frames_of(scene.range));
    const cv::Mat empty = empty_scene(scene, [&](const SceneSample& sample) {
      return covered_by(rough_balls(scene, paths, sample.frame.index), scene, sample);
    });
    if (first == tracks_.range.first) learn_sizes(scene, paths, empty);
    const auto next_frame = frames_of({first, std::min(scene.range.last, last)});
    while (const std::optional<VideoFrame> frame = next_frame()) {
      if (frame->damaged) {
        first_damaged_ = first_damaged_.value_or(frame->index);
      } else {
        measure(*frame, scene, paths, empty);
      }
    }
    return scene.range.last;
  }

  std::vector<std::optional<RoughBall>> rough_balls(const Scene& scene, const StretchPaths& paths,
                                                    int frame) const {
    const int at = frame - scene.range.first;
    const auto frames = std::span(video_.info().frames).subspan(scene.range.first);
    std::vector<std::optional<RoughBall>> balls(paths.balls.size());
    for (std::size_t ball = 0; ball < balls.size(); ++ball) {
      const auto& path = paths.balls[ball];
      if (path[at]) balls[ball] = rough_ball(path, at, frames, gauges_[ball].radius_px());
    }
    return balls;
  }

  static cv::Mat covered_by(const std::vector<std::optional<RoughBall>>& balls, const Scene& scene,
                            const SceneSample& sample) {
    cv::Mat mask = cv::Mat::zeros(sample.steady.size(), CV_8UC1);
    for (const std::optional<RoughBall>& ball : balls) {
      if (!ball) continue;
      const cv::Point2d centre =
          mapped(scene.canvas_from(sample.frame.index), ball->sighting.centre);
      const double reach_px = 1.5 * ball->radius_px + 2.0;  // The size is only roughly known.
      cv::line(mask, centre - 0.5 * ball->velocity, centre + 0.5 * ball->velocity, 255,
               cvRound(2.0 * reach_px));
    }
    return mask;
  }

  // Calls visit(ball's number, backdrop, ball, the others) for each ball seen in the frame.
  template <typename Visit>
  void for_each_ball(const VideoFrame& frame, const Scene& scene, const StretchPaths& paths,
                     const cv::Mat& empty, Visit visit) const {
    const Backdrop backdrop{frame, empty, scene.canvas_from(frame.index),
                            paths.gains[frame.index - scene.range.first]};
    const auto balls = rough_balls(scene, paths, frame.index);
    for (std::size_t ball = 0; ball < balls.size(); ++ball) {
      std::vector<RoughBall> others;
      for (std::size_t other = 0; other < balls.size(); ++other) {
        if (other != ball && balls[other]) others.push_back(*balls[other]);
      }
      if (balls[ball]) visit(ball, backdrop, *balls[ball], others);
    }
  }

  // Backwards, so that what is learnt last suits the start.
  void learn_sizes(const Scene& scene, const StretchPaths& paths, const cv::Mat& empty) {
    constexpr int most_frames = 9;
    for (int i = std::min(static_cast<int>(scene.samples.size()), most_frames) - 1; i >= 0; --i) {
      for_each_ball(
          scene.samples[i].frame, scene, paths, empty,
          [&](std::size_t ball, const Backdrop& backdrop, RoughBall rough, const auto& others) {
            rough.radius_px = balls_[ball].radius_px;
            gauges_[ball].learn_size(backdrop, rough, others);
          });
    }
  }

  void measure(const VideoFrame& frame, const Scene& scene, const StretchPaths& paths,
               const cv::Mat& empty) {
    for_each_ball(
        frame, scene, paths, empty,
        [&](std::size_t ball, const Backdrop& backdrop, const RoughBall& rough,
            const auto& others) {
          const auto point = gauges_[ball].measure(backdrop, rough, others);
          if (!point) return;
          balls_[ball] = {point->centre, gauges_[ball].radius_px()};
          const cv::Point2d centre = from_shrunk({point->centre.x, point->centre.y}, factor_);
          tracks_.points[ball][frame.index - tracks_.range.first] = {{centre.x, centre.y},
                                                                     point->sigma_px * factor_};
        });
  }

  void report() {
    const std::string source = video_.info().path.filename().string();
    constexpr double noticeable_px = 1.0;
    if (sway_px_ > noticeable_px) {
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
