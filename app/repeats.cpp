#include "app/repeats.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/steps.h"

namespace slipfit {
namespace {

// A video measured with another rig file gives other millimetres, but nearly the same pixels.
bool is_same_row(const Measurement& a, const Measurement& b, std::size_t row) {
  constexpr double kSameValue = 1e-8;
  constexpr double kSamePlacePx = 0.05;
  if (!a.bodies.empty() && !b.bodies.empty() && a.bodies[0][row] && b.bodies[0][row]) {
    const Pixel one = a.bodies[0][row]->centre;
    const Pixel other = b.bodies[0][row]->centre;
    return std::hypot(one.x - other.x, one.y - other.y) < kSamePlacePx;
  }
  const std::optional<double>& one = a.channels[0].values[row];
  const std::optional<double>& other = b.channels[0].values[row];
  return !one || !other || std::abs(*one - *other) < kSameValue;
}

bool is_same_launch(const Measurement& a, const Measurement& b) {
  if (a.frame != b.frame) return false;
  for (std::size_t row = 0; row < a.rows(); ++row) {
    if (!is_same_row(a, b, row)) return false;
  }
  return true;
}

bool is_left_out(const Launch& launch) { return exclusion_of(launch) != nullptr; }

}  // namespace

void exclude_repeats(std::vector<Launch>& launches, const std::vector<std::size_t>& input_of) {
  for (std::size_t later = 0; later < launches.size(); ++later) {
    Launch& launch = launches[later];
    for (std::size_t earlier = 0; earlier < later && !is_left_out(launch); ++earlier) {
      if (input_of[earlier] == input_of[later] || is_left_out(launches[earlier]) ||
          !is_same_launch(launches[earlier].measurement, launch.measurement)) {
        continue;
      }
      launch.rig.exclusions.push_back(
          {launch.measurement.source, launch.measurement.name,
           fmt::format("it is launch {} again, which counts once", earlier + 1)});
    }
  }
}

}  // namespace slipfit
