#include "tracking/scene/calibrate_scene.h"

#include <doctest/doctest.h>

#include <cmath>

#include "base/input_error.h"
#include "tests/tracking/scene/drawn_scene.h"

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
