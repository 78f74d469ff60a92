#include "reports/overlay/overlay.h"

#include <doctest/doctest.h>

#include <cmath>
#include <opencv2/core.hpp>

#include "acquisition/video/encoding.h"
#include "reports/overlay/model_position.h"
#include "tests/test_files.h"

namespace slipfit::testing {
namespace {

constexpr int kHiddenFrame = 3;

// In a grey picture of 320 x 120, a ball of 10 px moves 20 px and 10 mm a frame, from frame 1 to 4.
// LED 1 goes out after frame 2.
LaunchRecord drawn_record() {
  LaunchRecord record{
      .measurement = {.frame_rate_hz = 240.0,
                      .frame = {1, 2, 3, 4},
                      .time_s = {0, 1, 2, 3},
                      .readout_share = {0, 0, 0, 0},
                      .channels = {{"s", "m", {0.01, 0.02, {}, 0.04}, {0, 0, 0, 0}}},
                      .bodies = {{}}},
      .evidence = LaunchEvidence{.picture_width = 320, .picture_height = 120}};
  for (const int frame : record.measurement.frame) {
    auto& ball = record.measurement.bodies[0].emplace_back();
    if (frame != kHiddenFrame) ball = Target::of({{100.0 + 20.0 * frame, 80.0}, 10.0});
  }
  record.evidence->release_led = {
      .place = {{60.0, 60.0}, 4.0}, .first_frame = 1, .light = {1, 1, 0, 0}};
  record.evidence->ruler.ticks = {{{100.0, 100.0}}};
  return record;
}

std::vector<cv::Mat> overlay_frames(const LaunchResult& result,
                                    const Measurement* unfitted = nullptr) {
  const ScratchFolder folder;
  VideoWriter grey(folder / "grey.mp4", 320, 120, 240);
  for (int frame = 0; frame < 6; ++frame) grey.add({120, 320, CV_8UC3, cv::Scalar::all(100)});
  grey.finish();
  const auto video = open_video(folder / "grey.mp4");
  if (unfitted != nullptr) {
    write_overlay(*video, *unfitted, folder / "overlay.mp4");
  } else {
    write_overlay(*video, drawn_record(), result, folder / "overlay.mp4");
  }
  const auto overlay = open_video(folder / "overlay.mp4");
  const auto reader = overlay->read({0, static_cast<int>(overlay->info().frames.size()) - 1});
  std::vector<cv::Mat> frames;
  while (const auto frame = reader->next()) frames.push_back(to_rgb(*frame));
  return frames;
}

// Whether one channel outweighs another, at a pixel of the source's picture.
bool is_tinted(const cv::Mat& frame, cv::Point place, int strong, int weak) {
  constexpr int kZoom = 4;
  const cv::Scalar mean = cv::mean(frame(cv::Rect(place * kZoom, cv::Size(kZoom, kZoom))));
  return mean[strong] - mean[weak] > 20.0;
}

enum Rgb { kRed, kGreen, kBlue };

TEST_CASE("the overlay rings the ball only where it was seen, and shows the LED and the ruler") {
  const std::vector<cv::Mat> frames = overlay_frames({});
  REQUIRE(frames.size() == 4);
  for (int frame = 1; frame <= 4; ++frame) {
    CAPTURE(frame);
    const cv::Mat& picture = frames[frame - 1];
    CHECK(is_tinted(picture, {100 + 20 * frame, 70}, kGreen, kRed) == (frame != kHiddenFrame));
    CHECK(is_tinted(picture, {65, 60}, kRed, kBlue) == (frame <= 2));
    CHECK(is_tinted(picture, {100, 100}, kBlue, kRed));
  }
}

TEST_CASE("the model's ball is drawn where the model puts it") {
  const Channel xi{.measured = {0.01, 0.02, {}, 0.04}, .model = {0.025, 0.035, 0.045, 0.055}};
  const std::vector<cv::Mat> frames = overlay_frames({.time_s = {0, 0, 0, 0}, .channels = {xi}});
  REQUIRE(frames.size() == 4);
  for (int frame = 1; frame <= 4; ++frame) {  // 15 mm ahead; a dash starts at its rightmost point.
    CAPTURE(frame);
    CHECK(is_tinted(frames[frame - 1], {140 + 20 * frame, 81}, kRed, kGreen));
  }
}

TEST_CASE("a track alone is drawn too: each body, and an object as a box") {
  const Measurement track{.frame = {2},
                          .bodies = {{Target::of({{60, 80}, 10})}, {Target{{200, 80}, 40, 20}}}};
  const std::vector<cv::Mat> frames = overlay_frames({}, &track);
  REQUIRE(frames.size() == 1);
  CHECK(is_tinted(frames[0], {60, 70}, kGreen, kRed));
  CHECK_FALSE(is_tinted(frames[0], {50, 70}, kGreen, kRed));
  CHECK(is_tinted(frames[0], {180, 70}, kGreen, kRed));
}

TEST_CASE("the model's position follows a curved path, and is left out where nothing shows it") {
  const auto bob = [](double angle) {
    return Pixel{400 + 300 * std::sin(angle), 300 * std::cos(angle)};
  };
  using Values = std::vector<std::optional<double>>;
  Measurement swing{.bodies = {{}}};
  LaunchResult result{.channels = {{.name = "phi"}}};
  Channel& phi = result.channels[0];
  for (int row = 0; row < 200; ++row) {
    const double angle = 0.8 * std::cos(0.05 * row);
    swing.bodies[0].emplace_back(Target::of({bob(angle), 10}));
    phi.measured.emplace_back(angle);
    phi.model.emplace_back(angle + 0.02);  // 6 px further.
  }
  for (std::size_t row = 0; row < 200; ++row) {
    const std::optional<Target> model = model_position(swing, result, 0, row);
    REQUIRE(model);
    const Pixel truth = bob(*phi.model[row]);
    CHECK(std::hypot(model->centre.x - truth.x, model->centre.y - truth.y) < 0.5);
  }
  result.channels.push_back(
      {.measured = Values(200, 0.0), .model = Values(200, 1.0)});  // Never moved.
  CHECK_FALSE(model_position(swing, result, 0, 100));
}

}  // namespace
}  // namespace slipfit::testing
