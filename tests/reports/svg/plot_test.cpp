#include "reports/svg/plot.h"

#include <doctest/doctest.h>

#include <cmath>
#include <random>
#include <sstream>

#include "base/text.h"
#include "reports/html/page.h"
#include "reports/svg/axis.h"
#include "reports/svg/series.h"

namespace slipfit {
namespace {

using Style = PlotSeries::Style;
const Axis kAsPixels{{0, 1000}, 0, 1000};

TEST_CASE("any range gets a few ticks within it, with distinct labels") {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> uniform(-1.0, 1.0);
  for (int trial = 0; trial < 500; ++trial) {
    Extent data;
    const double middle = uniform(random) * std::pow(10.0, 8 * uniform(random));
    for (int i = 0; i < 2; ++i)
      data.include(middle + uniform(random) * std::pow(10.0, 8 * uniform(random)));
    const Extent extent = data.padded(0.05);
    const std::vector<Tick> ticks = ticks_within(extent, 5);
    REQUIRE(ticks.size() >= 3);
    REQUIRE(ticks.size() <= 9);
    REQUIRE(ticks.front().value >= extent.low);
    REQUIRE(ticks.back().value <= extent.high);
    REQUIRE(ticks[0].label != ticks[1].label);
  }
}

TEST_CASE("a line is drawn through its corners, and breaks at its gaps") {
  const PlotSeries series{.x = {0, 10, 20, 30, 40, 50, 60}, .y = {0, 5, 10, 0.25, NAN, 7, 8}};
  CHECK(contains(series_svg(series, kAsPixels, kAsPixels), R"(d="M0 0 20 10 30 0.3M50 7 60 8")"));
}

TEST_CASE("a very long track is thinned, and keeps its one stray point") {
  std::mt19937 random(5);
  std::normal_distribution<double> noise(500.0, 20.0);
  PlotSeries series;
  for (int i = 0; i < 200'000; ++i) {
    series.x.push_back(i / 200.0);
    series.y.push_back(i == 100'100 ? 990.0 : noise(random));
  }
  for (const Style style : {Style::line, Style::points}) {
    series.style = style;
    const std::string svg = series_svg(series, kAsPixels, kAsPixels);
    CHECK(svg.size() < 60'000);
    CHECK(contains(svg, "500.5 990"));
  }
}

TEST_CASE("a plot of nothing, of a constant or of no numbers is still a chart") {
  for (const std::vector<double>& y :
       {std::vector<double>{}, {3, 3}, {0, 0}, {NAN, INFINITY}, {1e308, -1e308}}) {
    for (const Style style : {Style::line, Style::points, Style::band}) {
      const std::string svg =
          plot_svg({{.series = {{"a", style, 0, {1, 2}, y, y}}, .marks = {{"b", NAN}}}});
      CHECK(svg.ends_with("</svg>\n"));
      CHECK_FALSE(contains(svg, "nan"));
      CHECK_FALSE(contains(svg, "inf"));
    }
  }
  CHECK(plot_svg({}).starts_with("<svg"));
}

TEST_CASE("equal scales make a square square") {
  const std::string svg =
      plot_svg({{.series = {{.x = {0, 2}, .y = {0, 2}}}, .equal_scales = true}});
  std::istringstream line(svg.substr(svg.rfind("d=\"M") + 4));
  double x0 = 0, y0 = 0, x1 = 0, y1 = 0;
  line >> x0 >> y0 >> x1 >> y1;
  CHECK(x1 - x0 > 200.0);
  CHECK(std::abs((x1 - x0) - (y0 - y1)) < 0.3);
}

TEST_CASE("a link always leads to a file beside the page") {
  CHECK(link_html("figures/a b#1.svg", "<") == R"(<a href="figures/a%20b%231.svg">&lt;</a>)");
  CHECK(link_html("javascript:x", "") == R"(<a href="javascript%3Ax"></a>)");
  CHECK(link_html("//a/b", "") == R"(<a href=".//a/b"></a>)");
}

}  // namespace
}  // namespace slipfit
