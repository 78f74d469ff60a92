// Labelled level bars.
#pragma once

#include <string>
#include <vector>

namespace slipfit {

struct BarChart {
  struct Bar {
    std::string label;
    double length = 0.0;  // In any unit; the longest fills the chart.
    std::string value_text;
    int colour = 0;  // Also its place in the legend.
  };
  std::string description;  // For those who cannot see it.
  std::vector<std::string> legend;
  std::vector<Bar> bars;
};

[[nodiscard]] std::string bar_chart_svg(const BarChart& chart, int width_px);

}  // namespace slipfit
