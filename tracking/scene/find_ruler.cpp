#include "tracking/scene/find_ruler.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "tracking/stabilization/background.h"

namespace slipfit {
namespace {

// Windows along a line, first where rulers mostly are. Unless `is_thorough`, only the likeliest.
void add_searches(std::vector<SeedSearch>& searches, const TravelLine& line, double reach_px,
                  double px_per_mm, bool is_thorough) {
  constexpr double kScaleFactor = 1.6;
  constexpr double kTurnRad = 0.07;  // Perspective turns a ruler against the line.
  for (const double turn : {0.0, kTurnRad, -kTurnRad}) {
    for (const double share : {0.0, -0.35, 0.35, -0.8, 0.8}) {
      if (!is_thorough && (turn != 0.0 || std::abs(share) > 0.5)) continue;
      const ImageAxes axes{line.axes.at(share * line.length_px, 0.0),
                           line.axes.along * std::cos(turn) + line.axes.across() * std::sin(turn)};
      searches.push_back({axes, reach_px, px_per_mm, kScaleFactor});
    }
  }
}

std::optional<RulerPoints> search_background(std::vector<SeedSearch> searches, const Clip& clip,
                                             const RoughPath& path, const CameraMotion& motion) {
  const cv::Point2d corner = corner_of(clip.view);
  for (SeedSearch& search : searches) search.axes.origin -= corner;
  std::optional<RulerPoints> found =
      find_ruler_points(background_luma(clip, path, motion), searches);
  if (!found) return std::nullopt;
  for (auto* points : {&found->ticks, &found->edge}) {
    for (RulerPoint& point : *points) point.place += corner;
  }
  return found;
}

// The ruler's reading at the foot of `pixel`, by the nearest few centimetres of its edge.
double reading_mm(const RulerPoints& ruler, cv::Point2d pixel) {
  constexpr std::ptrdiff_t kReachCells = 3;
  const auto& edge = ruler.edge;
  const auto nearest = std::ranges::min_element(
      edge, {}, [&](const RulerPoint& point) { return cv::norm(point.place - pixel); });
  const RulerPoint& from = *(nearest - std::min(kReachCells, nearest - edge.begin()));
  const RulerPoint& to = *(nearest + std::min(kReachCells, edge.end() - nearest - 1));
  const cv::Point2d span = to.place - from.place;
  return nearest->x_mm +
         (to.x_mm - from.x_mm) * (pixel - nearest->place).dot(span) / span.dot(span);
}

}  // namespace

std::optional<RulerPoints> find_ruler(const Clip& clip, const RoughPath& path,
                                      const CameraMotion& motion, const SceneOptions& options) {
  constexpr double kReachRadii = 10.0;
  std::vector<SeedSearch> searches;
  if (options.is_straight && options.body_radius_m) {
    const double px_per_mm = path.radius_px / (*options.body_radius_m / 1e-3);
    for (const double factor : {1.0, 0.45, 2.2}) {  // The body may not be the rig file's.
      add_searches(searches, travel_line(path.points), kReachRadii * path.radius_px,
                   factor * px_per_mm, factor == 1.0);
    }
    return search_background(searches, clip, path, motion);
  }
  const cv::Point2d size(clip.view.picture_width, clip.view.picture_height);
  // From 9.6 down to 1.6, with the searches' own range. The larger comes first, since the overtones
  // of large sharp ticks can pass for small ones.
  for (const double px_per_mm : {6.0, 2.6}) {
    if (options.is_straight) {
      add_searches(searches, travel_line(path.points),
                   std::min(kReachRadii * path.radius_px, size.y), px_per_mm, true);
    } else {
      add_searches(searches, {{size / 2.0, {1.0, 0.0}}, size.x / 2.0}, size.y / 2.0, px_per_mm,
                   true);
      add_searches(searches, {{size / 2.0, {0.0, 1.0}}, size.y / 2.0}, size.x / 2.0, px_per_mm,
                   true);
    }
  }
  // With nothing to check its scale against, only the millimetres prove a ruler.
  std::optional<RulerPoints> found = search_background(searches, clip, path, motion);
  return found && found->resolves_millimetres ? found : std::nullopt;
}

std::optional<RulerPoints> find_ruler_at(const RulerPoints& marks, const Clip& clip,
                                         const RoughPath& path, const CameraMotion& motion) {
  constexpr double kReachMm = 12.0;
  constexpr double kScaleFactor = 1.2;
  constexpr double kCoarsestPxPerMm = 1.0;
  constexpr double kReadingU =
      0.005;  // Relative; the marks may lie beyond the ticks that were read.
  const RulerPoint& first = marks.ticks.front();
  const RulerPoint& second = marks.ticks.back();
  const cv::Point2d span = second.place - first.place;
  const double px_per_mm = px_per_mm_of(marks);
  if (px_per_mm < kCoarsestPxPerMm) return std::nullopt;
  std::vector<SeedSearch> searches;
  for (const double share : {0.5, 0.25, 0.75}) {
    searches.push_back({{first.place + share * span, span / cv::norm(span)},
                        kReachMm * px_per_mm,
                        px_per_mm,
                        kScaleFactor});
  }
  std::optional<RulerPoints> found = search_background(searches, clip, path, motion);
  if (!found) return std::nullopt;
  const double ratio = (reading_mm(*found, second.place) - reading_mm(*found, first.place)) /
                       (second.x_mm - first.x_mm);
  const double u = std::hypot(std::sqrt(2.0) * first.sigma_px / cv::norm(span), kReadingU);
  return std::abs(ratio - 1.0) < 3.0 * u ? found : std::nullopt;
}

}  // namespace slipfit
