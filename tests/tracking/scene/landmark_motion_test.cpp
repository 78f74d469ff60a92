#include "tracking/stabilization/landmark_motion.h"

#include <doctest/doctest.h>

#include <cmath>
#include <opencv2/core.hpp>

#include "base/parallel.h"
#include "tests/tracking/scene/drawn_scene.h"
#include "tracking/stabilization/background.h"

namespace slipfit::testing {
namespace {

cv::Matx33d swaying(int frame) {
  const double turn = 0.002 * std::sin(frame / 5.0);
  return {1.0, -turn, 3.0 * std::sin(frame / 6.0), turn, 1.0, 2.0 * std::cos(frame / 7.0), 0, 0, 1};
}

// Gives each frame its own noise and brightness, and lays a hand over the first few.
void spoil(Clip& clip) {
  cv::RNG random(3);
  for (VideoFrame& frame : clip.frames) {
    cv::Mat noise(frame.luma.size(), CV_16SC1);
    random.fill(noise, cv::RNG::NORMAL, 0.0, 3.0);
    cv::Mat spoiled;
    cv::addWeighted(frame.luma, 1.0 + 0.15 * std::sin(2.6 * frame.index), noise, 1.0, 0.0, spoiled,
                    CV_8U);
    if (frame.index < 5) spoiled(cv::Rect(100, 200, 250, 250)) = 150;
    frame.luma = spoiled;
  }
}

TEST_CASE("noise, flicker and a hand are not taken for sway") {
  DrawnLaunch launch({});
  spoil(launch.clip);
  CHECK(measure_camera_motion(launch.clip, launch.path).reference_from_frame.empty());
}

TEST_CASE("sway is measured and removed, alike on any number of threads") {
  const DrawnScene scene;
  DrawnLaunch launch(scene, swaying);
  spoil(launch.clip);
  const LineScale scale = launch.scale(scene.rig());
  CHECK(launch.worst_error(scale) < 1e-3);  // Sway alone would make it 1e-2.
  const double largest_px = measure_camera_motion(launch.clip, launch.path).largest_px;
  CHECK(largest_px > 4.0);
  CHECK(largest_px < 7.0);

  set_thread_limit(1);
  CHECK(launch.worst_error(launch.scale(scene.rig())) == launch.worst_error(scale));
  set_thread_limit(0);
}

TEST_CASE("a knock against the tripod is followed") {
  const DrawnScene scene;
  const DrawnLaunch launch(scene, [](int frame) {
    return cv::Matx33d(1, 0, frame < 17 ? 0.0 : 6.6, 0, 1, frame < 17 ? 0.0 : -3.2, 0, 0, 1);
  });
  CHECK(launch.worst_error(launch.scale(scene.rig())) < 1e-3);
}

TEST_CASE("a clip that is part of the picture, late in a video, gives the same scale") {
  const DrawnScene scene;
  DrawnLaunch launch(scene, swaying);
  const Pixel end = launch.centres.back().centre;
  const Pixel start = launch.centres.front().centre;
  launch.clip.view.region = {40, 100, 700, 300};
  for (VideoFrame& frame : launch.clip.frames) {
    frame = {.index = frame.index + 1000, .luma = frame.luma(cv::Rect(40, 100, 700, 300)).clone()};
  }
  for (auto* detections : {&launch.centres, &launch.path.points}) {
    for (PathPoint& detection : *detections) detection.frame += 1000;
  }
  const LineScale scale = launch.scale(scene.rig());
  const double travel_m =
      scale.along_m(999 + DrawnLaunch::kFrames, end) - scale.along_m(1000, start);
  CHECK(std::abs(travel_m - DrawnLaunch::kTravelM) < 0.1e-3);
}

TEST_CASE("the background leaves out what passes through") {
  DrawnLaunch launch({});
  const cv::Mat scene = launch.clip.frames.front().luma;
  for (VideoFrame& frame : launch.clip.frames) {
    frame.luma = scene.clone();
    frame.luma.colRange(30 * frame.index, 30 * frame.index + 60) = 255 * (frame.index % 2);
  }
  cv::Mat background;
  background_luma(launch.clip, launch.path, {}).convertTo(background, CV_8U);
  CHECK(cv::norm(background, scene, cv::NORM_INF) == 0.0);
}

}  // namespace
}  // namespace slipfit::testing
