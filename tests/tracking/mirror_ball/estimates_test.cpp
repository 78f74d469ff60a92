// The estimates that need no picture.
#include <doctest/doctest.h>

#include <cmath>

#include "tracking/mirror_ball/rest_position.h"
#include "tracking/mirror_ball/travel_check.h"

namespace slipfit {
namespace {

TEST_CASE("a far reflection at the ball's middle slides by the sine of half the turn") {
  const MirrorFlow flow(kPatchGrid, Mirrored::room, -0.3, 0.3);
  const cv::Point middle(kPatchGrid.half_width, kPatchGrid.half_height);
  const cv::Point2f moved = flow.moved(middle, 0.3) - cv::Point2f(middle);
  CHECK(moved.x / kPatchGrid.per_radius == doctest::Approx(std::sin(0.15)).epsilon(1e-4));
  CHECK(std::abs(moved.y) < 1e-4);
}

TEST_CASE("the groove's image slides right up to the outline, and nothing beyond it does") {
  const MirrorFlow flow(kPatchGrid, Mirrored::groove, -0.3, 0.3);
  const auto slide = [&](int samples_ahead) {
    const cv::Point at(kPatchGrid.half_width + samples_ahead, kPatchGrid.half_height);
    return (flow.moved(at, 0.3).x - static_cast<double>(at.x)) / kPatchGrid.per_radius;
  };
  // On the equator, the normal turns by half the view's turn.
  const double place = (kPatchGrid.per_radius - 1.0) / kPatchGrid.per_radius;
  CHECK(std::abs(slide(kPatchGrid.per_radius - 1) - (std::sin(std::asin(place) + 0.15) - place)) <
        0.002);
  CHECK(slide(kPatchGrid.per_radius + 1) == 0.0);
}

TEST_CASE("the cues are weighed by what each can be off by") {
  constexpr double kGrooveU = 5e-4;
  constexpr double kRimU = 2e-3;
  const auto weighed = [&](double groove, double rim) {
    return check_mirror({{groove, kGrooveU}, {rim, kRimU}}, 0.0);
  };
  SUBCASE("noise is not applied") {
    CHECK(std::abs(weighed(-kGrooveU, kRimU).best.share) < 0.3 * kGrooveU);
    CHECK(weighed(-kGrooveU, kRimU).disagreement == 0.0);
  }
  SUBCASE("near lamps are corrected in full") {
    CHECK(std::abs(weighed(0.004, 0.005).best.share - 0.004) < 0.5 * kGrooveU);
  }
  SUBCASE("what is left in dispute becomes uncertainty") {
    const TravelCheck check = weighed(0.0, 0.008);
    CHECK(check.disagreement > 0.005);
    CHECK(check.best.u >= check.disagreement);
  }
}

TEST_CASE("where the camera's distance is unsure, the outline outweighs the groove's image") {
  const TravelCues cues{{0.0, 5e-4}, {-0.002, 1e-3}};
  const ScaleError sure = check_mirror(cues, 0.0).best;
  const ScaleError unsure = check_mirror(cues, 0.003).best;
  CHECK(std::abs(sure.share) < 3e-4);
  CHECK(unsure.share < -0.0015);
  CHECK(unsure.u > 2 * sure.u);
}

TEST_CASE("a dull ball's travel is never corrected, but its cues' quarrel and its marks count") {
  const TravelCheck quarrel = check_dull({{0.006, 1e-3}, {0.0, 1e-3}});
  CHECK(quarrel.best.share == 0.0);
  CHECK(quarrel.best.u > 0.006);
  const TravelCheck grey_and_marked = check_dull({{0.0, 1e3}, {0.0, 1e-3}, 0.005});
  CHECK(grey_and_marked.disagreement == 0.0);
  CHECK(grey_and_marked.best.u > 0.005);
}

TEST_CASE("the rest position comes from the motion when the ball was hidden at rest") {
  constexpr double kRestM = 0.25;
  constexpr double kRelease = 10.3;
  std::vector<GroovePoint> points;
  for (int frame = 0; frame < 100; ++frame) {
    const double moving = std::max(frame - kRelease, 0.0);
    points.push_back({1.0 * frame, kRestM + 0.02 * (std::cosh(0.03 * moving) - 1), 1e-5});
  }
  const std::span<const GroovePoint> late = std::span(points).subspan(13);
  CHECK(std::abs(rest_position_m(points, kRelease) - kRestM) < 1e-9);
  CHECK(std::abs(rest_position_m(points, {}) - kRestM) < 1e-6);
  CHECK(std::abs(rest_position_m(late, kRelease) - kRestM) < 0.005e-3);
  CHECK(std::abs(rest_position_m(late, {}) - kRestM) < 0.02e-3);
}

}  // namespace
}  // namespace slipfit
