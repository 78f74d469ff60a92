// Draws one series of a plot.
#pragma once

#include <string>

#include "base/geometry.h"
#include "reports/svg/axis.h"
#include "reports/svg/plot.h"

namespace slipfit {

void include_series(const PlotSeries& series, Extent& x, Extent& y);

[[nodiscard]] std::string series_svg(const PlotSeries& series, const Axis& x, const Axis& y);

inline constexpr double kSwatchWidthPx = 20.0;
// A sample of the series for the legend, starting at `left`.
[[nodiscard]] std::string swatch_svg(const PlotSeries& series, Pixel left);

}  // namespace slipfit
