#include "tracking/targets/track_bodies.h"

#include <doctest/doctest.h>

#include <cmath>

#include "base/input_error.h"
#include "tests/tracking/targets/drawn_video.h"
#include "tests/tracking/targets/track_errors.h"

namespace slipfit::testing {
namespace {

BodyTracks track_balls(const VideoSource& video, const std::vector<Circle>& balls,
                       FrameRange range) {
  std::vector<Target> starts;
  for (const Circle& ball : balls) starts.push_back(Target::of(ball));
  return track_bodies(video, starts, range);
}

// The circles are given as a user would: off centre, and too large.
BodyTracks track(const Drawing& drawing) {
  std::vector<Circle> starts;
  for (const DrawnBall& ball : drawing.balls) {
    starts.push_back({{ball.path(0).x + 1.2, ball.path(0).y - 0.9}, 1.15 * ball.radius_px});
  }
  return track_balls(DrawnVideo(drawing), starts, {0, drawing.frames - 1});
}

Errors errors_of(const BodyTracks& tracks, const Drawing& drawing, std::size_t ball) {
  return errors_from(tracks, drawing.balls[ball].path, ball);
}

BodyTracks check_followed(const Drawing& drawing, double rms_px) {
  const BodyTracks tracks = track(drawing);
  for (std::size_t ball = 0; ball < drawing.balls.size(); ++ball) {
    CAPTURE(ball);
    const Errors errors = errors_of(tracks, drawing, ball);
    CHECK(errors.seen == drawing.frames);
    CHECK(errors.rms_px < rms_px);
    CHECK(errors.rms_sigmas < 2.0);
  }
  return tracks;
}

cv::Point2d bouncing(double frame) {
  const double phase = std::fmod(frame + 11.5, 23.0) - 11.5;
  return {20.0 + 3.3 * frame, 25.0 + 0.85 * phase * phase};
}

}  // namespace

TEST_CASE("a bouncing ball is followed to a fraction of a pixel, with a sigma that means it") {
  for (const double radius_px : {3.0, 7.0, 15.0}) {
    CAPTURE(radius_px);
    const Drawing drawing{.balls = {{bouncing, radius_px}}};
    const BodyTracks tracks = check_followed(drawing, 0.25);
    CHECK(errors_of(tracks, drawing, 0).rms_sigmas > 0.4);
    CHECK(tracks.findings.empty());
  }
}

TEST_CASE("a radius that is half or twice the true one gives the same track") {
  const Drawing drawing{.frames = 30, .balls = {{bouncing, 8.0}}};
  const DrawnVideo video(drawing);
  for (const double radius_px : {4.0, 16.0}) {
    CAPTURE(radius_px);
    const Errors errors =
        errors_of(track_balls(video, {{{21, 24}, radius_px}}, {0, 29}), drawing, 0);
    CHECK(errors.seen == drawing.frames);
    CHECK(errors.rms_px < 0.25);
  }
}

TEST_CASE("a ball that is a streak at first is followed until it rests beside its shadow") {
  const auto slowing = [](double frame) {
    return cv::Point2d(210 - 180 * std::exp(-frame / 3), 80);
  };
  const auto shadow = [&](double frame) { return slowing(frame) + cv::Point2d(4, 11); };
  const Drawing drawing{
      .frames = 40, .balls = {{slowing, 5.0}, {shadow, 5.0, 115.0}}, .texture = 5.0};
  const Errors errors =
      errors_of(track_balls(DrawnVideo(drawing), {{{30, 80}, 5}}, {0, 39}), drawing, 0);
  CHECK(errors.seen == drawing.frames);
  CHECK(errors.worst_px < 1.0);
}

TEST_CASE("a ball that leaves is not exchanged for a like one that stays, however fast") {
  const auto leaving = [](double frame) { return cv::Point2d(100 + 12 * frame, 30); };
  for (const double speed : {0.05, 0.25}) {
    CAPTURE(speed);
    const auto staying = [speed](double frame) {
      return cv::Point2d(110 + 80 * std::sin(speed * frame), 110);
    };
    const Drawing drawing{.balls = {{leaving, 5.0}, {staying, 5.0}}};
    const Errors errors =
        errors_of(track_balls(DrawnVideo(drawing), {{{100, 30}, 5}}, {0, 59}), drawing, 0);
    CHECK(errors.seen == 12);
    CHECK(errors.worst_px < 1.0);
  }
}

TEST_CASE("a ball that is struck from rest is followed as a faint streak") {
  const auto struck = [](double frame) {
    return cv::Point2d(15 + 30 * std::max(frame - 9.4, 0.0), 80);
  };
  check_followed({.frames = 17, .balls = {{struck, 3.0}}}, 0.5);
}

TEST_CASE("a fast ball is found in pictures that are shown twice") {
  const auto halting = [](double frame) {
    const int index = cvRound(frame);
    const int picture = index - index / 5;
    return cv::Point2d(15 + 18 * picture, 80);
  };
  check_followed({.frames = 15, .balls = {{halting, 4.0}}}, 0.3);
}

TEST_CASE("a ball that rests for most of the clip, creeps or never moves is followed") {
  for (const Path& path : std::vector<Path>{
           [](double frame) { return cv::Point2d(40 + 15 * std::clamp(frame - 45, 0.0, 9.0), 80); },
           [](double frame) { return cv::Point2d(40 + 15 * std::clamp(frame - 3, 0.0, 9.0), 80); },
           [](double frame) { return cv::Point2d(100 + 0.2 * frame, 80.3); },
           [](double frame) {
             return cv::Point2d(100 + 60 * std::exp(-frame / 9) * std::cos(frame / 2), 70);
           },
           [](double) { return cv::Point2d(100.3, 80.6); }}) {
    check_followed({.balls = {{path}}}, 0.25);
  }
}

TEST_CASE("a hidden ball has no position, and is found again") {
  const Drawing drawing{
      .frames = 90,
      .balls = {{[](double frame) { return cv::Point2d(150 - 130 * std::cos(frame / 14), 80); }}},
      .in_front = [](int frame, cv::Mat& luma) {
        luma.colRange(90, 130) = 120.0;
        // Other things move meanwhile: an arm as dark as the ball, and a pale ball.
        cv::line(luma, {2 * frame, 159}, {2 * frame + 20, 110}, 45.0, 22);
        cv::circle(luma, {230 - 2 * frame, 50}, 7, 240.0, cv::FILLED);
      }};
  const BodyTracks tracks = track(drawing);
  for (int frame = 0; frame < drawing.frames; ++frame) {
    CAPTURE(frame);
    const double x = drawing.balls[0].path(frame).x;
    if ((x > 97 && x < 122) || x > 240) CHECK(!tracks.points[0][frame]);
    if (x < 80 || (x > 140 && x < 230)) CHECK(tracks.points[0][frame]);
  }
  CHECK(errors_of(tracks, drawing, 0).worst_px < 1.5);
}

TEST_CASE("like balls on strings keep their names when they collide") {
  for (const double period : {24.0, 50.0, 150.0}) {
    CAPTURE(period);
    const auto pendulum = [period](double side) {
      return [=](double frame) {
        const double angle =
            side * std::max(side * 0.7 * -std::cos(2 * CV_PI * frame / period), 0.0);
        return cv::Point2d(120 + 7 * side + 120 * std::sin(angle), 120 * std::cos(angle));
      };
    };
    const Drawing drawing{.frames = 100,
                          .balls = {{pendulum(-1)}, {pendulum(1)}},
                          .texture = 0.0,
                          .in_front = [&](int frame, cv::Mat& luma) {
                            for (const int side : {-1, 1}) {
                              cv::line(luma, {120 + 7 * side, 0}, pendulum(side)(frame), 60.0);
                            }
                          }};
    CHECK(check_followed(drawing, period < 30 ? 0.5 : 0.3).findings.empty());
  }
}

TEST_CASE("two markers on a turning body are followed, and the body is not taken for the camera") {
  const auto marker = [](double side) {
    return [=](double frame) {
      return cv::Point2d(50 + 2.2 * frame + 20 * side * std::cos(frame / 7),
                         80 + 20 * side * std::sin(frame / 7));
    };
  };
  const Drawing drawing{
      .balls = {{[](double frame) { return cv::Point2d(50 + 2.2 * frame, 80); }, 32.0, 90.0},
                {marker(1), 5.0, 230.0},
                {marker(-1), 5.0, 230.0}},
      .texture = 0.0};
  const BodyTracks tracks =
      track_balls(DrawnVideo(drawing), {{{70, 80}, 5}, {{30, 80}, 5}}, {0, 59});
  CHECK(tracks.findings.empty());
  for (const std::size_t ball : {0, 1}) {
    const Errors errors = errors_of(tracks, {.balls = {{marker(1)}, {marker(-1)}}}, ball);
    CHECK(errors.seen == 60);
    CHECK(errors.rms_px < 0.25);
  }
}

TEST_CASE("a camera that sways or pans is allowed for, and reported") {
  for (const Path& camera :
       std::vector<Path>{[](double frame) {
                           return cv::Point2d(5 * std::sin(frame / 3), 4 * std::sin(frame / 5));
                         },
                         [](double frame) { return cv::Point2d(1.6 * frame - 48, 0); }}) {
    const BodyTracks tracks = check_followed({.balls = {{bouncing}}, .camera = camera}, 0.25);
    REQUIRE(tracks.findings.size() == 1);
    CHECK(tracks.findings[0].kind == FindingKind::camera_moved);
  }
}

TEST_CASE("a ball that comes nearer is followed as it grows") {
  const auto place = [](int frame) { return cv::Point2d(30 + 2 * frame, 80); };
  const Drawing drawing{.frames = 90, .in_front = [&](int frame, cv::Mat& luma) {
                          cv::circle(luma, place(frame) * 16, cvRound(16 * (5 + frame / 8.0)), 40.0,
                                     cv::FILLED, cv::LINE_8, 4);
                        }};
  const BodyTracks tracks = track_balls(DrawnVideo(drawing), {{{30, 80}, 5}}, {0, 1000});
  const Errors errors = errors_of(tracks, {.frames = 90, .balls = {{place}}}, 0);
  CHECK(errors.seen == 90);
  CHECK(errors.rms_px < 0.5);
}

TEST_CASE("a start outside the video is refused") {
  const DrawnVideo video({.frames = 3, .balls = {{bouncing}}});
  const Circle ball{{20, 25}, 7};
  CHECK(track_balls(video, {ball}, {0, 0}).points[0][0]);
  CHECK_THROWS_AS(static_cast<void>(track_balls(video, {ball}, {3, 9})), InputError);
  CHECK_THROWS_AS(static_cast<void>(track_balls(video, {ball}, {2, 1})), InputError);
  CHECK_THROWS_AS(static_cast<void>(track_balls(video, {{{240, 25}, 7}}, {0, 2})), InputError);
  CHECK_THROWS_AS(static_cast<void>(track_balls(video, {{{20, 25}, NAN}}, {0, 2})), InputError);
  CHECK(track_balls(video, {{{239, 159}, 80}}, {0, 2}).points[0].size() == 3);
}

TEST_CASE("a start where there is no ball is refused") {
  const DrawnVideo video({.frames = 9, .balls = {{bouncing}}, .texture = 0.0});
  for (const Circle& bare_wall : {Circle{{0, 0}, 1}, {{120, 80}, 7}}) {
    CHECK_THROWS_WITH_AS(static_cast<void>(track_balls(video, {bare_wall}, {0, 8})),
                         doctest::Contains("no ball stands out"), InputError);
  }
}

}  // namespace slipfit::testing
