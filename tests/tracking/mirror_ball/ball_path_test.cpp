#include "tracking/segmentation/ball_path.h"

#include <doctest/doctest.h>

#include <cmath>
#include <functional>
#include <opencv2/imgproc.hpp>

namespace slipfit {
namespace {

constexpr int kSide = 360;
constexpr int kPreviews = 24;
constexpr int kRadius = 8;
constexpr double kRodLength = 250.0;
const cv::Point2d kCorner(50, 310);

// The rod's angle from the wall, when `progress` of the launch's time has gone.
double angle_at(double progress) { return 0.52 + progress * progress; }
cv::Point2d lower_ball(double progress) {
  return kCorner + cv::Point2d(kRodLength * std::sin(angle_at(progress)), 0);
}

void draw_ladder(cv::Mat& luma, double progress) {
  const cv::Point2d upper = kCorner - cv::Point2d(0, kRodLength * std::cos(angle_at(progress)));
  cv::line(luma, lower_ball(progress), upper, 190, 3);
  cv::circle(luma, lower_ball(progress), kRadius, 200, cv::FILLED);
  cv::circle(luma, upper, kRadius, 200, cv::FILLED);
}

// Grey, with a spare ball, noise and flicker. `camera` takes the scene to the picture.
std::vector<VideoFrame> film(const std::function<void(cv::Mat&, double)>& draw,
                             const cv::Matx23d& camera = {1, 0, 0, 0, 1, 0}, double sway_px = 0.0) {
  cv::RNG random(7);
  cv::Mat scene(kSide / 12, kSide / 12, CV_8UC1);
  random.fill(scene, cv::RNG::UNIFORM, 60, 130);
  cv::resize(scene, scene, {kSide, kSide}, 0, 0, cv::INTER_CUBIC);
  cv::circle(scene, {250, 270}, kRadius, 200, cv::FILLED);
  const cv::Mat grey(kSide / 2, kSide / 2, CV_8UC1, cv::Scalar(128));
  std::vector<VideoFrame> previews;
  for (int i = 0; i < kPreviews; ++i) {
    cv::Mat luma = scene.clone();
    draw(luma, i / (kPreviews - 1.0));
    const cv::Matx23d sway(0, 0, sway_px * std::sin(i / 5.0), 0, 0, sway_px * std::cos(i / 7.0));
    cv::warpAffine(luma.clone(), luma, camera + sway, luma.size(), cv::INTER_LINEAR,
                   cv::BORDER_REPLICATE);
    cv::Mat noise(luma.size(), CV_8UC1);
    random.fill(noise, cv::RNG::UNIFORM, 0, 6);
    previews.push_back(
        {3 * i, luma * (i % 2 == 0 ? 1.0 : 0.85) + noise, grey, grey, {.full_range = true}});
  }
  return previews;
}

TEST_CASE("the lower ball is found whichever way the camera is held") {
  constexpr double kLast = kSide - 1;
  const cv::Matx23d cameras[] = {{1, 0, 0, 0, 1, 0},           {-1, 0, kLast, 0, 1, 0},
                                 {-1, 0, kLast, 0, -1, kLast}, {0, -1, kLast, 1, 0, 0},
                                 {0, 1, 0, -1, 0, kLast},      {0.8, 0.3, -20, -0.3, 0.8, 100}};
  for (const cv::Matx23d& camera : cameras) {
    const std::optional<RoughPath> path = find_ball_path(film(draw_ladder, camera), 2, {});
    REQUIRE(path);
    CHECK(path->points.size() >= 8);
    CHECK(path->radius_px == doctest::Approx(2 * kRadius).epsilon(0.35));
    for (const PathPoint& detection : path->points) {
      const cv::Point2d truth = lower_ball(detection.frame / (3 * (kPreviews - 1.0)));
      const cv::Vec2d seen = 2 * (camera * cv::Vec3d(truth.x, truth.y, 1));
      CHECK(std::hypot(detection.centre.x - seen[0], detection.centre.y - seen[1]) < kRadius * 1.5);
    }
    const cv::Vec2d up = cv::normalize(camera * cv::Vec3d(0, -1, 0));
    CHECK(up.dot({path->upward.x, path->upward.y}) > 0.95);
  }
}

TEST_CASE("a swaying camera does not hide the ball") {
  const auto path = find_ball_path(film(draw_ladder, {1, 0, 0, 0, 1, 0}, 5.0), 1, {});
  REQUIRE(path);
  const Pixel last = path->points.back().centre;
  CHECK(cv::norm(cv::Point2d(last.x, last.y) - lower_ball(1.0)) < 2 * kRadius);
}

TEST_CASE("nothing is found unless the lower ball travels forwards") {
  const auto at_rest = [](cv::Mat& luma, double) { draw_ladder(luma, 0.0); };
  const auto put_back = [](cv::Mat& luma, double progress) { draw_ladder(luma, 1 - progress); };
  const auto finger = [](cv::Mat& luma, double progress) {
    draw_ladder(luma, 0.0);
    cv::line(luma, {400, 200}, cv::Point2d(340 - 150 * progress, 200), 220, 2 * kRadius);
  };
  CHECK_FALSE(find_ball_path(film(at_rest), 1, {}));
  CHECK_FALSE(find_ball_path(film(finger), 1, {}));
  CHECK_FALSE(find_ball_path({}, 1, {}));
  // Run backwards the upper ball drags the rod, so it is kept out of the picture.
  CHECK_FALSE(find_ball_path(film(put_back, {1, 0, -100, 0, 1, 0}), 1, {}));
}

TEST_CASE("the hint chooses between two balls that travel") {
  const auto two = [](cv::Mat& luma, double progress) {
    draw_ladder(luma, progress);
    cv::circle(luma, cv::Point2d(200 + 110 * progress * progress, 60), kRadius, 200, cv::FILLED);
  };
  const std::vector<VideoFrame> previews = film(two);
  CHECK(find_ball_path(previews, 1, {}).value().points.back().centre.y > 300);
  const RoughPath hinted = find_ball_path(previews, 1, Circle{{200, 60}, 8.5}).value();
  CHECK(hinted.points.back().centre.y < 70);
  CHECK(hinted.radius_px == 8.5);
}

}  // namespace
}  // namespace slipfit
