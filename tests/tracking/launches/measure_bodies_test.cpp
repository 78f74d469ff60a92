#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/input_error.h"
#include "tests/tracking/launches/made_video.h"
#include "tracking/image/travel_line.h"
#include "tracking/measure_recording.h"
#include "tracking/recording/repeated_frames.h"

namespace slipfit::testing {
namespace {

Pixel thrown_at(double tick) {
  return {30.0 + 8.0 * tick, 150.0 - 12.0 * tick + 0.4 * tick * tick};
}

// Frame 10 repeats frame 9, and two frames are dropped before frame 20.
MeasuredRecording measure_throw(const MeasureOptions& options) {
  const auto tick_of = [](int frame) { return frame < 20 ? frame : frame + 2; };
  MadeVideo video(30, [=](int frame) {
    cv::Mat rgb = blotches({320, 200});
    const Pixel centre = thrown_at(tick_of(frame == 10 ? 9 : frame));
    cv::circle(rgb, {cvRound(16 * centre.x), cvRound(16 * centre.y)}, 16 * 9, {240, 60, 30},
               cv::FILLED, cv::LINE_AA, 4);
    return frame_of(rgb, frame);
  });
  for (int frame = 0; frame < 30; ++frame)
    video.editable_info().frames[frame].tick = tick_of(frame);
  return measure_recording(video, options);
}

MeasureOptions thrown_options() {
  return {.frame_rate_hz = 100.0,
          .path = MeasureOptions::Path::plane,
          .hints = {.bodies = {Target::of({thrown_at(0), 9.0})},
                    .pivot = Pixel{100.0, 20.0},
                    .ruler_marks = std::array{Pixel{10.0, 10.0}, Pixel{70.0, 90.0}},
                    .ruler_marks_apart_m = Uncertain{0.2},
                    .frames = FrameRange{0, 1'000'000}}};
}

TEST_CASE("a body in a plane is measured in metres, upwards, on the recording's clock") {
  const MeasuredRecording recording = measure_throw(thrown_options());
  REQUIRE(recording.launches.size() == 1);
  const auto& [track, evidence] = recording.launches.front();
  REQUIRE(track.rows() == 30);
  for (std::size_t row = 0; row < track.rows(); ++row) {
    CAPTURE(row);
    REQUIRE(track.channel("x1")->values[row].has_value() == (row != 10));
    if (row == 10) continue;
    const Pixel truth = thrown_at(100.0 * track.time_s[row]);  // A pixel is 2 mm.
    CHECK(std::abs(*track.channel("x1")->values[row] - 0.002 * truth.x) < 0.5e-3);
    CHECK(std::abs(*track.channel("y1")->values[row] + 0.002 * truth.y) < 0.5e-3);
    CHECK(std::abs(track.readout_share[row] - (truth.y - 150.0) / 200.0) < 0.005);
  }
  CHECK(*track.channel("y_pivot")->values[0] == doctest::Approx(-0.04));
  for (const FindingKind kind :
       {FindingKind::repeated_frames, FindingKind::timestamp_gap, FindingKind::scale_from_marks}) {
    CHECK(std::ranges::count(track.findings, kind, &Finding::kind) == 1);
  }
  CHECK(std::ranges::count(track.findings, FindingKind::ball_hidden, &Finding::kind) == 0);
  CHECK(evidence.close_ups.size() == 29);
  CHECK(evidence.ruler.ticks.size() == 2);
  CHECK(!evidence.overview.jpeg.empty());
}

TEST_CASE("a plane with no hint of a body is refused, with the remedy") {
  MeasureOptions options = thrown_options();
  options.hints.bodies.clear();
  CHECK_THROWS_WITH_AS((void)measure_throw(options), doctest::Contains("--object"), InputError);
}

TEST_CASE("a turning point is no repeated frame") {
  const auto repeats_of = [](std::vector<double> xs_px) {
    Measurement track{.frame = {0, 1, 2, 3}, .time_s = {0, 1, 2, 3}, .bodies = {{}}};
    for (const double x : xs_px) track.bodies[0].push_back(Target::of({{x, 0.0}, 5.0}));
    return repeats_in_tracks(track);
  };
  CHECK(repeats_of({0, 10, 10, 0}).empty());
  CHECK(repeats_of({0, 10, 10, 30}) == std::vector{2});
}

TEST_CASE("the straight part of a path leaves out its return and its fall") {
  RoughPath path{.radius_px = 10.0};
  for (int frame = 0; frame < 60; ++frame) {  // It turns at frame 10, and falls from frame 50 on.
    const double x = 0.2 * std::pow(frame - 10, 2);
    path.points.push_back(
        {frame, {x, 0.3 * x + (frame > 50 ? 4.0 * std::pow(frame - 50, 2) : 0.0)}});
  }
  const RoughPath straight = straight_part(path);
  CHECK(straight.points.front().frame == 10);
  CHECK(std::abs(straight.points.back().frame - 50) <= 1);
}

}  // namespace
}  // namespace slipfit::testing
