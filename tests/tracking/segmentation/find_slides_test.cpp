#include "tracking/segmentation/find_slides.h"

#include <doctest/doctest.h>

#include "base/input_error.h"
#include "tests/tracking/targets/track_errors.h"

namespace slipfit::testing {
namespace {

constexpr double kSlopeRad = 0.35;

// A block at a distance in pixels down the track.
DrawnBox block_at(const std::function<double(double frame)>& distance_px) {
  return {[=](double frame) {
            return cv::Point2d(30, 50) +
                   distance_px(frame) * cv::Point2d(std::cos(kSlopeRad), std::sin(kSlopeRad));
          },
          {18, 12},
          [](double) { return kSlopeRad; }};
}

// From rest at `release` to a buffer 180 px away.
double slid_px(double frame, double release, double frames) {
  return 180 * std::pow(std::clamp((frame - release) / frames, 0.0, 1.0), 2.0);
}

void draw_arm(cv::Mat& luma, cv::Point2d hand) {
  cv::line(luma, hand, {cvRound(hand.x + 30), -20}, 95.0, 16);
}

std::vector<BodyTracks> slides_in(const Drawing& drawing) {
  return find_slides(DrawnVideo(drawing), {0, drawing.frames});
}

// Every frame of `moving` is measured, at one and the same point of the block.
void check_slide(const BodyTracks& slide, const DrawnBox& block, FrameRange moving) {
  REQUIRE(slide.range.first <= moving.first);
  REQUIRE(slide.range.last >= moving.last);
  const auto first = slide.points.at(0).begin() + (moving.first - slide.range.first);
  const BodyTracks part{moving, {{first, first + (moving.last - moving.first + 1)}}};
  const int middle = (moving.first + moving.last) / 2;
  const Pixel centre = part.points[0][middle - moving.first].value().body.centre;
  const cv::Point2d offset = cv::Point2d(centre.x, centre.y) - block.path(middle);
  CHECK(cv::norm(offset) < 4.0);
  const Errors errors = errors_from(part, block.path, 0, offset);
  CHECK(errors.seen == moving.last - moving.first + 1);
  CHECK(errors.rms_px < 0.35);
  CHECK(slide.findings.back().kind == FindingKind::body_found);
}

}  // namespace

TEST_CASE("a slide is found and followed from rest, however many frames it takes") {
  for (const int frames : {14, 50, 200}) {
    CAPTURE(frames);
    const DrawnBox block = block_at([=](double frame) { return slid_px(frame, 40, frames); });
    const auto slides = slides_in({.frames = frames + 70, .boxes = {block}});
    REQUIRE(slides.size() == 1);
    check_slide(slides[0], block, {37, 39 + frames});
  }
}

TEST_CASE("the block is found, and not its shadow or the arm, from a camera that sways") {
  const DrawnBox block = block_at([](double frame) { return slid_px(frame, 15, 30); });
  const auto slides = slides_in(
      {.boxes = {block},
       .camera =
           [](double frame) { return cv::Point2d(2 * std::sin(frame / 4), std::cos(frame / 6)); },
       .in_front =
           [&](int frame, cv::Mat& luma) {
             luma(cv::Rect(cv::Point(block.path(frame)) + cv::Point(-12, 22), cv::Size(26, 14))) *=
                 0.65;
             draw_arm(luma, {60 + 0.04 * frame * frame, 25});
           }});
  REQUIRE(slides.size() == 1);
  check_slide(slides[0], block, {12, 44});
}

TEST_CASE("two slides are two results, and the hand that brings the block back is none") {
  const DrawnBox block = block_at([](double frame) {
    if (frame < 60) return slid_px(frame, 10, 25);
    return frame < 100 ? 90 + 90 * std::cos((frame - 60) * CV_PI / 40) : slid_px(frame, 150, 25);
  });
  const auto slides =
      slides_in({.frames = 190, .boxes = {block}, .in_front = [&](int frame, cv::Mat& luma) {
                   if (frame > 55 && frame < 105)
                     draw_arm(luma, block.path(frame) - cv::Point2d(0, 10));
                 }});
  REQUIRE(slides.size() == 2);
  check_slide(slides[0], block, {7, 34});
  check_slide(slides[1], block, {147, 174});
}

TEST_CASE("a block that is pushed up and comes back is one slide") {
  const DrawnBox block = block_at([](double frame) {
    return std::min((frame < 30 ? 0.45 : 0.12) * std::pow(frame - 30, 2.0), 180.0);
  });
  const auto slides = slides_in({.frames = 85, .boxes = {block}});
  REQUIRE(slides.size() == 1);
  check_slide(slides[0], block, {11, 67});
}

TEST_CASE("a block that brakes is followed until it rests") {
  const DrawnBox block = block_at([](double frame) { return 180 - slid_px(-frame, -40, 30); });
  const auto slides = slides_in({.frames = 100, .boxes = {block}});
  REQUIRE(slides.size() == 1);
  check_slide(slides[0], block, {11, 43});
}

TEST_CASE("with nothing that slides, the error names the remedy") {
  const auto waving = [](int frame, cv::Mat& luma) {
    draw_arm(luma, {20 + 0.05 * frame * frame, 90});
  };
  const auto thrown = [](double frame) {
    return cv::Point2d(20 + 10 * frame, 20 + std::pow(frame - 10, 2.0));
  };
  const auto swinging = [](double frame) {
    const double angle = 0.15 * std::cos(frame / 6);
    return cv::Point2d(120 + 400 * std::sin(angle), 400 * std::cos(angle) - 300);
  };
  for (const Drawing& drawing : {Drawing{.frames = 1}, Drawing{}, Drawing{.in_front = waving},
                                 Drawing{.frames = 21, .balls = {{thrown}}},
                                 Drawing{.frames = 120, .balls = {{swinging}}}}) {
    CAPTURE(drawing.frames);
    CHECK_THROWS_WITH_AS(slides_in(drawing), doctest::Contains("--object"), InputError);
  }
}

}  // namespace slipfit::testing
