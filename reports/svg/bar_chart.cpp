#include "reports/svg/bar_chart.h"

#include <algorithm>

#include "reports/svg/svg.h"

namespace slipfit {
namespace {

constexpr double kBarGapPx = 7.0;
constexpr double kBarPx = 14.0;

std::string bar_svg(Pixel left, double length_px, int colour) {
  return SvgPath()
      .box({left.x, left.y - kBarPx / 2.0}, {left.x + length_px, left.y + kBarPx / 2.0})
      .filled(colour_code(colour), 1.0);
}

}  // namespace

std::string bar_chart_svg(const BarChart& chart, int width_px) {
  double start_px = 0.0;
  double value_px = 0.0;
  double longest = 0.0;
  for (const BarChart::Bar& bar : chart.bars) {
    start_px = std::max(start_px, text_width_px(bar.label) + kBarGapPx);
    value_px = std::max(value_px, text_width_px(bar.value_text) + 2.0 * kBarGapPx);
    longest = std::max(longest, bar.length);
  }
  const double room_px = std::max(width_px - start_px - value_px, kBarPx);
  std::string content;
  double y_px = kRowPx;
  for (const BarChart::Bar& bar : chart.bars) {
    const double length_px = std::max(1.0, bar.length > 0.0 ? room_px * bar.length / longest : 0.0);
    content += svg_text({start_px - kBarGapPx, y_px}, bar.label, Anchor::end);
    content += bar_svg({start_px, y_px}, length_px, bar.colour);
    content += svg_text({start_px + length_px + kBarGapPx, y_px}, bar.value_text, Anchor::start);
    y_px += kBarPx + kBarGapPx;
  }
  double legend_px = 0.0;
  for (const std::string& label : chart.legend) {
    legend_px = std::max(legend_px, kBarPx + kBarGapPx + text_width_px(label));
  }
  const double x_px = std::max(0.0, std::min(start_px, width_px - legend_px));
  for (int colour = 0; colour < std::ssize(chart.legend); ++colour) {
    if (std::ranges::count(chart.bars, colour, &BarChart::Bar::colour) == 0) continue;
    content += bar_svg({x_px, y_px + kBarGapPx}, kBarPx, colour);
    content += svg_text({x_px + kBarPx + kBarGapPx, y_px + kBarGapPx},
                        chart.legend[static_cast<std::size_t>(colour)], Anchor::start);
    y_px += kRowPx;
  }
  return svg_document(width_px, y_px + kBarGapPx, chart.description, content);
}

}  // namespace slipfit
