#include "reports/svg/series.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "reports/svg/svg.h"

namespace slipfit {
namespace {

using Style = PlotSeries::Style;

constexpr double kLineWidthPx = 1.5;
constexpr double kBandOpacity = 0.2;
constexpr double kInvisiblePx = 0.15;  // A line may stray so far from its points.
// Pale enough for a line to show through a row of them.
constexpr std::string_view kDots = R"( stroke-linecap="round" stroke-opacity=".6")";
constexpr std::string_view kDashes = R"( stroke-dasharray="6 4")";

struct Point {
  Pixel place;
  double half_px = 0.0;
};
using Stretch = std::vector<Point>;

double half_of(const PlotSeries& series, std::size_t i) {
  return i < series.y_half.size() && is_drawable(series.y_half[i]) ? std::abs(series.y_half[i]) : 0;
}

// The parts of a series between its gaps.
std::vector<Stretch> stretches_of(const PlotSeries& series, const Axis& x, const Axis& y) {
  std::vector<Stretch> stretches(1);
  for (std::size_t i = 0; i < std::min(series.x.size(), series.y.size()); ++i) {
    if (is_drawable(series.x[i]) && is_drawable(series.y[i])) {
      const Pixel place{x.px(series.x[i]), y.px(series.y[i])};
      stretches.back().push_back({place, place.y - y.px(series.y[i] + half_of(series, i))});
    } else if (!stretches.back().empty()) {
      stretches.emplace_back();
    }
  }
  if (stretches.back().empty()) stretches.pop_back();
  return stretches;
}

// Of points that follow each other within one column of pixels, the first, the highest, the lowest
// and the last draw the same line as all of them, spikes included.
std::vector<Pixel> column_extremes(const std::vector<Pixel>& line) {
  std::vector<Pixel> kept;
  for (auto first = line.begin(); first != line.end();) {
    const auto end = std::find_if(first, line.end(), [&](const Pixel& place) {
      return std::floor(place.x) != std::floor(first->x);
    });
    if (end - first <= 4) {
      kept.insert(kept.end(), first, end);
    } else {
      const auto [top, bottom] = std::ranges::minmax_element(first, end, {}, &Pixel::y);
      kept.insert(kept.end(), {*first, *std::min(top, bottom), *std::max(top, bottom), end[-1]});
    }
    first = end;
  }
  return kept;
}

bool lies_on_segment(Pixel place, Pixel from, Pixel to) {
  const double dx = to.x - from.x;
  const double dy = to.y - from.y;
  const double length_squared = dx * dx + dy * dy;
  const double along = (place.x - from.x) * dx + (place.y - from.y) * dy;
  const double across = (place.x - from.x) * dy - (place.y - from.y) * dx;
  return along >= 0.0 && along <= length_squared && length_squared > 0.0 &&
         across * across <= kInvisiblePx * kInvisiblePx * length_squared;
}

// Leaves out the points that a straight segment passes anyway.
std::vector<Pixel> simplified(const std::vector<Pixel>& whole_line) {
  constexpr std::size_t kLongestLeap = 16;  // Keeps the cost linear.
  const std::vector<Pixel> line = column_extremes(whole_line);
  std::vector<Pixel> kept{line.front()};
  for (std::size_t from = 0; from + 1 < line.size();) {
    const auto reaches = [&](std::size_t to) {
      return std::ranges::all_of(
          std::span(line).subspan(from + 1, to - from - 1),
          [&](Pixel place) { return lies_on_segment(place, line[from], line[to]); });
    };
    std::size_t to = from + 1;
    while (to + 1 < line.size() && to - from < kLongestLeap && reaches(to + 1)) ++to;
    kept.push_back(line[to]);
    from = to;
  }
  return kept;
}

// The stretch's middle line (side 0), or its upper (-1) or lower (+1) edge.
std::vector<Pixel> edge_of(const Stretch& stretch, double side) {
  std::vector<Pixel> line;
  line.reserve(stretch.size());
  for (const auto& [place, half_px] : stretch) line.push_back({place.x, place.y + side * half_px});
  return simplified(line);
}

std::string line_svg(const PlotSeries& series, const std::vector<Stretch>& stretches) {
  // A path that keeps crossing the plot cannot be thinned; past this it is solid ink anyway.
  constexpr std::size_t kMaxPoints = 40'000;
  SvgPath path;
  std::size_t points = 0;
  for (const Stretch& stretch : stretches) {
    std::vector<Pixel> line = edge_of(stretch, series.style == Style::band ? -1.0 : 0.0);
    if (series.style == Style::band) {
      const std::vector<Pixel> lower = edge_of(stretch, 1.0);
      line.insert(line.end(), lower.rbegin(), lower.rend());
    }
    if (points < kMaxPoints) path.move_to(line.front());
    for (std::size_t i = 1; i < line.size() && ++points < kMaxPoints; ++i) path.line_to(line[i]);
  }
  const std::string_view colour = colour_code(series.colour);
  if (series.style == Style::band) return path.filled(colour, kBandOpacity);
  return path.stroked(colour, kLineWidthPx, series.style == Style::dashed ? kDashes : "");
}

// Among very many points, one in each small cell stands for the rest. Stray ones always stay.
Stretch distinct_points(const std::vector<Stretch>& stretches) {
  constexpr std::size_t kMaxPoints = 3000;
  Stretch points;
  for (const Stretch& stretch : stretches)
    points.insert(points.end(), stretch.begin(), stretch.end());
  for (double cell_px = 1.5; points.size() > kMaxPoints; cell_px *= 1.5) {
    std::set<std::pair<long, long>> taken;
    std::erase_if(points, [&](const Point& point) {
      return !taken
                  .emplace(std::lround(point.place.x / cell_px),
                           std::lround(point.place.y / cell_px))
                  .second;
    });
  }
  return points;
}

std::string points_svg(const PlotSeries& series, const Stretch& points, double width_px) {
  const double spacing_px = width_px / static_cast<double>(std::max<std::size_t>(points.size(), 1));
  const double diameter_px = spacing_px > 10.0 ? 7.0 : spacing_px > 3.0 ? 4.8 : 3.8;
  SvgPath bars;
  SvgPath marks;
  for (const auto& [place, half_px] : points) {
    if (half_px > diameter_px / 2.0) {
      bars.segment({place.x, place.y - half_px}, {place.x, place.y + half_px});
    }
    series.style == Style::crosses ? marks.cross(place) : marks.dot(place);
  }
  const std::string_view colour = colour_code(series.colour);
  return bars.stroked(colour, 1.2) + (series.style == Style::crosses
                                          ? marks.stroked(colour, kLineWidthPx)
                                          : marks.stroked(colour, diameter_px, kDots));
}

}  // namespace

void include_series(const PlotSeries& series, Extent& x, Extent& y) {
  for (std::size_t i = 0; i < std::min(series.x.size(), series.y.size()); ++i) {
    if (!is_drawable(series.x[i]) || !is_drawable(series.y[i])) continue;
    x.include(series.x[i]);
    y.include(series.y[i] - half_of(series, i));
    y.include(series.y[i] + half_of(series, i));
  }
}

std::string series_svg(const PlotSeries& series, const Axis& x, const Axis& y) {
  const std::vector<Stretch> stretches = stretches_of(series, x, y);
  if (series.style == Style::points || series.style == Style::crosses) {
    return points_svg(series, distinct_points(stretches), x.high_px - x.low_px);
  }
  return line_svg(series, stretches);
}

std::string swatch_svg(const PlotSeries& series, Pixel left) {
  if (series.style == Style::points || series.style == Style::crosses) {
    return points_svg(series, {{{left.x + kSwatchWidthPx / 2.0, left.y}}}, kSwatchWidthPx);
  }
  const double half_px = 0.4 * kFontPx;
  return line_svg(series, {{{left, half_px}, {{left.x + kSwatchWidthPx, left.y}, half_px}}});
}

}  // namespace slipfit
