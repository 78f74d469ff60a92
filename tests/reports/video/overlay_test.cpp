#include "reports/overlay/overlay.h"

#include <doctest/doctest.h>

#include <opencv2/core.hpp>

#include "acquisition/video/encoding.h"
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

std::vector<cv::Mat> overlay_frames(const LaunchResult& result) {
  const ScratchFolder folder;
  VideoWriter grey(folder / "grey.mp4", 320, 120, 240);
  for (int frame = 0; frame < 6; ++frame) grey.add({120, 320, CV_8UC3, cv::Scalar::all(100)});
  grey.finish();
  write_overlay(*open_video(folder / "grey.mp4"), drawn_record(), result, folder / "overlay.mp4");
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

}  // namespace
}  // namespace slipfit::testing
