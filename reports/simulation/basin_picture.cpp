#include "reports/simulation/basin_picture.h"

#include <fmt/format.h>

#include "acquisition/video/encoding.h"
#include "base/text.h"
#include "reports/messages/numbers.h"
#include "reports/svg/axis.h"
#include "reports/svg/plot.h"
#include "reports/svg/svg.h"

namespace slipfit {
namespace {

constexpr double kLeftPx = 64.0;
constexpr double kEdgePx = 14.0;
constexpr double kTickPx = 5.0;

std::string_view colour_of(const BasinGrid& grid, std::size_t kind) {
  if (grid.classes[kind].name == kInvalidClass) return kGridColour;
  // Okabe and Ito's. Unlike the colours of thin lines, these also differ in lightness.
  constexpr std::string_view kAreaColours[] = {"#0072b2", "#e69f00", "#f0e442", "#009e73",
                                               "#56b4e9", "#d55e00", "#cc79a7", "#000000"};
  return kAreaColours[grid.classes[kind].place % std::size(kAreaColours)];
}

// Each cell is centred on its start.
Extent extent_of(const BasinAxis& axis) {
  const double half_cell = (axis.at(1) - axis.at(0)) / 2.0;
  return {axis.from - half_cell, axis.to + half_cell};
}

std::string label_of(const BasinGrid& grid, const BasinAxis& axis) {
  return si_unit(grid.settings.symbols[axis.symbol].unit).label(symbol_text(axis.name));
}

// Returns the legend's lower edge.
double add_legend(const BasinGrid& grid, double width_px, std::string& svg) {
  Pixel place{kLeftPx, kEdgePx};
  for (std::size_t kind = 0; kind < grid.classes.size(); ++kind) {
    const BasinGrid::Class& one = grid.classes[kind];
    const std::string text = replaced(one.name, "_", " ") + ", " + percent(grid.share(one));
    const double entry_px = 2.0 * kRowPx + text_width_px(text);
    if (place.x > kLeftPx && place.x + entry_px > width_px) place = {kLeftPx, place.y + kRowPx};
    svg +=
        SvgPath()
            .box({place.x, place.y - kFontPx / 2.0}, {place.x + kFontPx, place.y + kFontPx / 2.0})
            .filled(colour_of(grid, kind), 1.0);
    svg += svg_text({place.x + kRowPx, place.y}, text, Anchor::start);
    place.x += entry_px;
  }
  return place.y + kRowPx;
}

// In units of a cell: a stroke for each run of one class along a row.
std::string cells_svg(const BasinGrid& grid) {
  std::vector<std::string> paths(grid.classes.size());
  for (std::size_t j = 0; j < grid.y.count; ++j) {
    for (std::size_t first = 0, end = 0; first < grid.x.count; first = end) {
      const std::size_t kind = grid.at(first, j).kind;
      while (end < grid.x.count && grid.at(end, j).kind == kind) ++end;
      paths[kind] += fmt::format("M{} {}.5h{}", first, j, end - first);
    }
  }
  std::string svg;
  for (std::size_t kind = 0; kind < paths.size(); ++kind) {
    svg += fmt::format(R"(<path stroke="{}" d="{}"/>)", colour_of(grid, kind), paths[kind]);
  }
  return svg;
}

std::string axes_svg(const BasinGrid& grid, const Axis& x, const Axis& y) {
  constexpr double kPxPerTick = 70.0;
  std::string svg;
  SvgPath lines;
  lines.box({x.low_px, y.low_px}, {x.high_px, y.high_px});
  for (const Tick& tick : ticks_within(x.extent, (x.high_px - x.low_px) / kPxPerTick)) {
    lines.segment({x.px(tick.value), y.low_px}, {x.px(tick.value), y.low_px + kTickPx});
    svg += svg_text({x.px(tick.value), y.low_px + kRowPx}, tick.label, Anchor::middle);
  }
  for (const Tick& tick : ticks_within(y.extent, (y.low_px - y.high_px) / kPxPerTick)) {
    lines.segment({x.low_px, y.px(tick.value)}, {x.low_px - kTickPx, y.px(tick.value)});
    svg += svg_text({x.low_px - 2.0 * kTickPx, y.px(tick.value)}, tick.label, Anchor::end);
  }
  svg += svg_text({(x.low_px + x.high_px) / 2.0, y.low_px + 2.2 * kRowPx}, label_of(grid, grid.x),
                  Anchor::middle);
  svg += svg_text({-(y.low_px + y.high_px) / 2.0, kEdgePx}, label_of(grid, grid.y), Anchor::middle,
                  R"svg( transform="rotate(-90)")svg");
  return svg + lines.stroked(colour_code(kInk), 1.0);
}

}  // namespace

std::string basin_svg(const BasinGrid& grid, int width_px) {
  constexpr double kHeightOverWidth = 0.8;
  std::string svg;
  const double top_px = add_legend(grid, width_px, svg);
  const Axis x{extent_of(grid.x), kLeftPx, width_px - kEdgePx};
  const Axis y{extent_of(grid.y), top_px + kHeightOverWidth * (x.high_px - x.low_px), top_px};
  svg += fmt::format(
      R"svg(<g transform="matrix({:.6f} 0 0 {:.6f} {:.2f} {:.2f})" fill="none" stroke-width="1" )svg"
      R"(stroke-linecap="butt" shape-rendering="crispEdges">{}</g>)",
      (x.high_px - x.low_px) / static_cast<double>(grid.x.count),
      (y.high_px - y.low_px) / static_cast<double>(grid.y.count), x.low_px, y.low_px,
      cells_svg(grid));
  return svg_document(width_px, y.low_px + 3.0 * kRowPx,
                      "Basins over " + grid.x.name + " and " + grid.y.name,
                      svg + axes_svg(grid, x, y));
}

std::string basin_png(const BasinGrid& grid) {
  std::vector<cv::Vec3b> colours;
  for (std::size_t kind = 0; kind < grid.classes.size(); ++kind) {
    const auto rgb = std::stoul(std::string(colour_of(grid, kind).substr(1)), nullptr, 16);
    colours.emplace_back((rgb >> 16U) & 255U, (rgb >> 8U) & 255U, rgb & 255U);
  }
  cv::Mat picture(static_cast<int>(grid.y.count), static_cast<int>(grid.x.count), CV_8UC3);
  for (int row = 0; row < picture.rows; ++row) {
    for (int column = 0; column < picture.cols; ++column) {
      picture.at<cv::Vec3b>(row, column) = colours[grid.at(column, picture.rows - 1 - row).kind];
    }
  }
  const std::vector<std::uint8_t> bytes = encode_png(picture);
  return {bytes.begin(), bytes.end()};
}

}  // namespace slipfit
