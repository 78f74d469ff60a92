// A line or point chart as data, and its rendering as SVG.
#pragma once

#include <string>
#include <vector>

namespace slipfit {

struct PlotSeries {
  enum class Style { line, dashed, points, band };
  std::string label;  // Empty: not in the legend.
  Style style = Style::line;
  int colour = 0;  // Its place in the palette.
  std::vector<double> x;
  std::vector<double> y;       // NaN leaves a gap.
  std::vector<double> y_half;  // Half the height of a band, or of the points' error bars.
};

// A labelled upright line, such as an event.
struct PlotMark {
  std::string label;
  double x = 0.0;
};

struct Plot {
  std::string title;
  std::string x_label;  // With the unit.
  std::string y_label;
  std::vector<PlotSeries> series;
  std::vector<PlotMark> marks;
  bool equal_scales = false;  // For a path in a plane.
};

// A stand-alone SVG document. Several plots are stacked, and share the x axis.
[[nodiscard]] std::string plot_svg(const std::vector<Plot>& stacked);

}  // namespace slipfit
