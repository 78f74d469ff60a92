#include "tracking/scene/calibrate_scene.h"

#include <doctest/doctest.h>

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/input_error.h"
#include "tests/tracking/scene/drawn_scene.h"
#include "tracking/scene/near_face.h"

namespace slipfit::testing {
namespace {

// A camera 360 mm from an upright plane, which it faces.
const DrawnScene kFacing{
    .elevation_deg = 0.0, .yaw_deg = 0.0, .roll_deg = 0.0, .above_mm = -20.0, .upright = true};

SceneCalibration calibration_of(const DrawnLaunch& launch, const SceneOptions& options) {
  return calibrate_scene(launch.clip, launch.path, {}, options);
}

double travel_ratio(const DrawnLaunch& launch, const SceneCalibration& calibration) {
  return std::visit(
      [&](const auto& scale) {
        return cv::norm(scale.position(0, launch.centres.back().centre) -
                        scale.position(0, launch.centres.front().centre)) /
               DrawnLaunch::kTravelM;
      },
      calibration);
}

TEST_CASE("marks in any direction give a scale whose uncertainty covers their unknown depth") {
  const DrawnLaunch launch(kFacing);
  SceneOptions options{.is_straight = true,
                       .marks = {{kFacing.seen_at({0, 14, -40}), kFacing.seen_at({0, 14, 40})}},
                       .marks_apart_m = Uncertain{0.080}};
  const SceneCalibration guessed = calibration_of(launch, options);
  CHECK(travel_ratio(launch, guessed) == doctest::Approx(346.0 / 360.0));
  const InstrumentErrors errors = std::get<PlaneScale>(guessed).errors();
  CHECK(errors.scale_u == doctest::Approx(0.04).scale(0).epsilon(0.01));
  CHECK(errors.bend_u_per_m == doctest::Approx(std::sin(0.1745) / 0.346).scale(0).epsilon(0.15));

  options.ruler.toward_camera_m = Uncertain{0.014, 0.5e-3};
  CHECK(std::abs(travel_ratio(launch, calibration_of(launch, options)) - 1.0) < 0.005);
}

TEST_CASE("a ruler is found with no word of the body's size") {
  for (const double focal_px : {700.0, 950.0, 1200.0, 1500.0, 1800.0, 2200.0, 3000.0}) {
    CAPTURE(focal_px);
    const DrawnScene scene{.size = {cvRound(0.6 * focal_px), cvRound(0.3 * focal_px)},
                           .focal_px = focal_px,
                           .blur_px = 0.3};
    const DrawnLaunch launch(scene);
    const SceneCalibration found =
        calibration_of(launch, {.is_straight = true, .ruler = scene.rig().ruler});
    CHECK(std::abs(travel_ratio(launch, found) - 1.0) < 0.005);
  }
  const DrawnLaunch launch(kFacing);
  CHECK(travel_ratio(launch, calibration_of(launch, {})) ==
        doctest::Approx(346.0 / 360.0).epsilon(1e-3));
}

TEST_CASE("ticks that disagree with the user's marks do not replace them") {
  const DrawnLaunch launch(kFacing);
  const SceneOptions options{
      .is_straight = true,
      .marks = {{kFacing.seen_at({-50, 14, -20}), kFacing.seen_at({50, 14, -20})}},
      .marks_apart_m = Uncertain{0.110}};
  CHECK(travel_ratio(launch, calibration_of(launch, options)) ==
        doctest::Approx(1.1 * 346.0 / 360.0));
}

TEST_CASE(
    "a level track is level, though it slants in the image of a camera that looks down at it") {
  const DrawnScene scene{.yaw_deg = 20.0, .roll_deg = 0.0};
  const DrawnLaunch launch(scene);
  const Pixel from = launch.centres.front().centre;
  const Pixel to = launch.centres.back().centre;
  REQUIRE(std::abs((to.y - from.y) / (to.x - from.x)) > 0.2);
  CHECK(std::abs(launch.scale(scene.rig()).level_direction().y) < 0.005);
}

TEST_CASE(
    "a near face's texture shows by how much a track reads short, and a plain face does not") {
  const DrawnScene scene{.elevation_deg = 15.0, .above_mm = -14.0, .upright = true};
  DrawnLaunch launch(scene);
  const LineScale scale = launch.scale(scene.rig());
  const Target body{{}, 130.0, 66.0};  // 40 mm by 20 mm.
  const auto parallax_with = [&](double contrast) {
    RoughPath path;
    for (VideoFrame& frame : launch.clip.frames) {
      const double x_mm = 5.0 * (frame.index - 12);
      path.points.push_back({frame.index, scene.seen_at({x_mm / 1.005, 0, 0})});
      frame.luma = cv::Mat(scene.size, CV_8UC1, cv::Scalar(100));
      cv::RNG random(5);
      for (int spot = 0; spot < 60; ++spot) {
        const double along_mm = random.uniform(-20.0, 20.0);
        const Pixel at = scene.seen_at({x_mm + along_mm, 0, random.uniform(-10.0, 10.0)});
        cv::circle(frame.luma, {cvRound(16 * at.x), cvRound(16 * at.y)}, 48, 100 + contrast,
                   cv::FILLED, cv::LINE_AA, 4);
      }
    }
    return near_face_parallax(launch.clip, path, body, scale);
  };
  const Uncertain textured = parallax_with(60.0);
  CHECK(std::abs(textured.value - 0.005) < 0.001);
  CHECK(textured.u < 0.002);
  CHECK(parallax_with(0.0).u > 0.01);
}

TEST_CASE("with no scale, lengths stay in pixels or are refused") {
  const DrawnLaunch launch({.near_edge = Ticks::none});
  const auto plane = std::get<PlaneScale>(calibration_of(launch, {.needs_scale = false}));
  CHECK(plane.unit() == "px");
  CHECK(plane.position(0, {3.0, 4.0}) == cv::Point2d(3.0, -4.0));
  CHECK_THROWS_WITH_AS((void)calibration_of(launch, {}), doctest::Contains("hints.ruler_marks"),
                       InputError);
}

}  // namespace
}  // namespace slipfit::testing
