#include <fmt/format.h>

#include <algorithm>

#include "reports/html/sections.h"
#include "reports/messages/numbers.h"
#include "reports/messages/safe_text.h"

namespace slipfit {
namespace {

PlotSeries profile_series(const FrictionProfile& profile, std::string label,
                          PlotSeries::Style style, int colour) {
  PlotSeries series{std::move(label), style, colour, {}, profile.mu};
  for (std::size_t i = 0; i < profile.mu.size(); ++i) {
    series.x.push_back(1e3 * profile.position_m[i]);
    if (style == PlotSeries::Style::band) series.y_half.push_back(2.0 * profile.u[i]);
  }
  return series;
}

// `others` lie under the profile and its band.
Plot profile_plot(const FrictionProfile& profile, std::string label, const LaunchResult& launch,
                  double mean_mu, std::vector<PlotSeries> others = {}) {
  using enum PlotSeries::Style;
  Plot plot{.x_label = lab_unit("m").label(symbol_text(launch.channels.front().name)),
            .y_label = "μ",
            .series = std::move(others),
            .height = 0.7};
  plot.series.insert(plot.series.begin(), profile_series(profile, "95 % band", band, kOrange));
  plot.series.push_back(profile_series(profile, std::move(label), line, kOrange));
  const std::vector<double> ends{plot.series.back().x.front(), plot.series.back().x.back()};
  plot.series.push_back({"mean μ", dashed, kInk, ends, {mean_mu, mean_mu}});
  return plot;
}

}  // namespace

Figure profile_figure(const LaunchResult& launch, std::string file) {
  return figure_of({profile_plot(*launch.friction_profile, "friction there", launch,
                                 launch.parameters.front().value)},
                   "Friction along the way. Where the band holds a level line, no variation was "
                   "resolved. It is widest where the body is fast.",
                   std::move(file));
}

Figure mean_profile_figure(const Analysis& analysis) {
  constexpr std::size_t kMaxLines = 20;
  std::vector<PlotSeries> own;
  const LaunchResult* first = nullptr;
  for (const LaunchResult& launch : analysis.launches) {
    if (!launch.pooled || !launch.friction_profile || own.size() == kMaxLines) continue;
    if (first == nullptr) first = &launch;
    own.push_back(profile_series(*launch.friction_profile,
                                 own.empty() ? "each " + analysis.vocabulary.launch : "",
                                 PlotSeries::Style::line, kGrey));
  }
  std::string caption =
      fmt::format("Friction along the way, over all {}.", plural_of(analysis.vocabulary.launch));
  if (analysis.repeating_share) {
    caption += fmt::format(
        " Of the variation that they show, {} is the same in all. What repeats belongs to the "
        "surface.",
        percent(*analysis.repeating_share));
  }
  return figure_of({profile_plot(*analysis.friction_profile, "their mean", *first,
                                 analysis.parameters.front().value, std::move(own))},
                   caption, "figures/friction.svg");
}

}  // namespace slipfit
