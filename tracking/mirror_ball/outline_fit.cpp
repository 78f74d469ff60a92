#include <cmath>
#include <opencv2/imgproc.hpp>
#include <utility>
#include <vector>

#include "acquisition/config/rig.h"
#include "tracking/image/robust.h"
#include "tracking/mirror_ball/outline.h"

namespace slipfit {
namespace {

constexpr int kSectorDegrees = 15;
constexpr double kRingHalfWidth = 0.12;
// The profiles are tabled over these distances from the centre.
constexpr double kProfileStart = 0.6;
constexpr double kProfileStep = 0.005;
constexpr int kProfileSteps = 160;

// One plane of a short arc of the outline. Outside, the picture is the groove's, lit in any way
// and darker towards the ball.
// Inside, it changes with the slant of the surface, sqrt(1 - r²), as a reflection does. An edge
// finder would take that steep change for the outline, and put it too far in.
struct RimSector {
  struct Sample {
    cv::Point2d place;
    double value = 0.0;
    double groove = 0.0;
    double turn_rad = 0.0;  // From the sector's middle.
  };
  std::vector<Sample> samples;
  cv::Mat1f profiles;  // Two rows, as the camera blurs them: the share of ball, and its slant.
  double weight = 1.0;
};

cv::Mat1f blurred_profiles(double softness) {
  cv::Mat1f profiles(2, kProfileSteps);
  for (int i = 0; i < kProfileSteps; ++i) {
    const double radius = kProfileStart + kProfileStep * i;
    profiles(0, i) = static_cast<float>(std::clamp((1 - radius) / kProfileStep + 0.5, 0.0, 1.0));
    profiles(1, i) = static_cast<float>(std::sqrt(std::max(1 - radius * radius, 0.0)));
  }
  cv::GaussianBlur(profiles, profiles, {0, 1}, softness / kProfileStep, 0, cv::BORDER_REPLICATE);
  return profiles;
}

struct Arc {
  const ColourPlanes* image = nullptr;
  int first_degrees = 0;  // From ahead (0) through down (90).
  int last_degrees = 0;
  double smear = 0.0;
};

std::vector<cv::Point> samples_towards(cv::Point2d way, cv::Point2d centre, const PatchGrid& grid) {
  const cv::Point middle = grid.sample(centre + way);
  const cv::Point reach = cv::Point(1, 1) * (grid.per_radius / 4);
  const cv::Rect box = cv::Rect(middle - reach, middle + reach) & cv::Rect({0, 0}, grid.size());
  std::vector<cv::Point> samples;
  for (int y = box.y; y < box.br().y; ++y) {
    for (int x = box.x; x < box.br().x; ++x) {
      const cv::Point2d offset = grid.place(x, y) - centre;
      if (std::abs(cv::norm(offset) - 1) < kRingHalfWidth &&
          std::abs(way.cross(offset)) < kSectorDegrees * kRadiansPerDegree / 2) {
        samples.emplace_back(x, y);
      }
    }
  }
  return samples;
}

void add_sectors(const Arc& arc, const PatchGrid& grid, cv::Point2d centre, double softness,
                 std::vector<RimSector>& sectors) {
  constexpr int kGrooveColumns = 5;
  constexpr double kColourSoftness = 1.6;  // Colour is stored at half the resolution.
  for (std::size_t plane = 0; plane < arc.image->size(); ++plane) {
    const cv::Mat1f& values = (*arc.image)[plane];
    cv::Mat1f groove;
    cv::reduce(values.colRange(values.cols - kGrooveColumns, values.cols), groove, 1,
               cv::REDUCE_AVG);
    for (int degrees = arc.first_degrees; degrees <= arc.last_degrees; degrees += kSectorDegrees) {
      const cv::Point2d way(std::cos(degrees * kRadiansPerDegree),
                            std::sin(degrees * kRadiansPerDegree));
      RimSector sector{
          .profiles = blurred_profiles(std::hypot(softness * (plane == 0 ? 1.0 : kColourSoftness),
                                                  arc.smear * way.x / std::sqrt(12.0))),
          .weight = plane == 0 ? 1.0 : 0.5};
      for (const cv::Point at : samples_towards(way, centre, grid)) {
        const cv::Point2d place = grid.place(at.x, at.y);
        sector.samples.push_back({place, values(at), groove(at.y), way.cross(place - centre)});
      }
      sectors.push_back(std::move(sector));
    }
  }
}

// The mean square that the best mix of the sector's shapes leaves.
double misfit(const RimSector& sector, cv::Point2d centre) {
  constexpr int kShapes = 7;
  using Shapes = cv::Vec<double, kShapes>;
  cv::Matx<double, kShapes, kShapes> normal = decltype(normal)::eye() * 1e-6;
  // The last shape, the shadow, must earn its place: left free, it can stand in for a faint
  // outline.
  constexpr double kShadowRidge = 0.02;
  normal(kShapes - 1, kShapes - 1) = kShadowRidge;
  Shapes pull;
  double squares = 0.0;
  for (const RimSector::Sample& sample : sector.samples) {
    const double radius = cv::norm(sample.place - centre);
    const auto step = static_cast<float>((radius - kProfileStart) / kProfileStep);
    const double ball = value_at(sector.profiles, step, 0);
    const double groove = 1 - ball;
    const Shapes shapes(ball, value_at(sector.profiles, step, 1), ball * sample.turn_rad, groove,
                        groove * sample.groove, groove * sample.turn_rad, groove * (radius - 1));
    normal += shapes * shapes.t();
    pull += shapes * sample.value;
    squares += sample.value * sample.value;
  }
  const double left = squares - pull.dot(normal.solve(pull, cv::DECOMP_CHOLESKY));
  return std::max(left, 0.0) / static_cast<double>(std::max<std::size_t>(sector.samples.size(), 1));
}

// Each sector has a noise of its own, so one that does not fit has little say.
double cost(const std::vector<RimSector>& sectors, cv::Point2d centre) {
  constexpr double kNoise = 0.2;  // In grey levels squared.
  double sum = 0.0;
  for (const RimSector& sector : sectors)
    sum += sector.weight * std::log(misfit(sector, centre) + kNoise);
  return sum;
}

// Walks downhill in steps of `step`, and ends on the parabolas through the lowest point.
cv::Point2d descend(const std::vector<RimSector>& sectors, cv::Point2d centre, double step) {
  constexpr int kMaxSteps = 4;
  double here = cost(sectors, centre);
  for (const cv::Point2d stride : {cv::Point2d(0, step), cv::Point2d(step, 0)}) {
    double before = cost(sectors, centre - stride);
    double after = cost(sectors, centre + stride);
    const cv::Point2d downhill = after < before ? stride : -stride;
    if (before < after) std::swap(before, after);
    for (int i = 0; i < kMaxSteps && after < here; ++i) {
      centre += downhill;
      before = std::exchange(here, after);
      after = cost(sectors, centre + downhill);
    }
    if (after < here) continue;
    centre += downhill * vertex_of(-before, -here, -after);
    here = cost(sectors, centre);
  }
  return centre;
}

}  // namespace

cv::Point2d fit_outline(const ColourPlanes& slow, const ColourPlanes& fast, const PatchGrid& grid,
                        cv::Point2d start, double softness, double smear) {
  const Arc arcs[] = {{&slow, -97, 38, 0.0}, {&slow, 142, 172, 0.0}, {&fast, -127, -52, smear}};
  cv::Point2d centre = start;
  for (const double step : {0.03, 0.015, 0.01}) {
    std::vector<RimSector> sectors;
    for (const Arc& arc : arcs) add_sectors(arc, grid, centre, softness, sectors);
    centre = descend(sectors, centre, step);
  }
  return centre;
}

}  // namespace slipfit
