#include "app/repeats.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace slipfit {
namespace {

// A video measured with another rig file gives other millimetres, but nearly the same pixels.
bool is_same_point(const TrackPoint& a, const TrackPoint& b) {
  constexpr double kSamePlaceM = 1e-8;
  constexpr double kSamePlacePx = 0.05;
  if (a.frame != b.frame) return false;
  if (a.ball && b.ball) {
    return std::hypot(a.ball->centre.x - b.ball->centre.x, a.ball->centre.y - b.ball->centre.y) <
           kSamePlacePx;
  }
  return !a.displacement_m || !b.displacement_m ||
         std::abs(*a.displacement_m - *b.displacement_m) < kSamePlaceM;
}

bool is_left_out(const LadderLaunch& launch) { return exclusion_of(launch) != nullptr; }

}  // namespace

void exclude_repeats(std::vector<LadderLaunch>& launches,
                     const std::vector<std::size_t>& input_of) {
  for (std::size_t later = 0; later < launches.size(); ++later) {
    LadderLaunch& launch = launches[later];
    for (std::size_t earlier = 0; earlier < later && !is_left_out(launch); ++earlier) {
      if (input_of[earlier] == input_of[later] || is_left_out(launches[earlier]) ||
          !std::ranges::equal(launches[earlier].track.points, launch.track.points, is_same_point)) {
        continue;
      }
      launch.rig.exclusions.push_back(
          {launch.track.source, launch.track.name,
           fmt::format("it is launch {} again, which counts once", earlier + 1)});
    }
  }
}

}  // namespace slipfit
