#include "reports/html/launch_figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "base/text.h"
#include "reports/messages/numbers.h"
#include "reports/messages/results.h"

namespace slipfit {
namespace {

using Style = PlotSeries::Style;
constexpr double kGap = std::numeric_limits<double>::quiet_NaN();

template <typename Named>
const Named* named(const std::vector<Named>& items, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Named::name);
  return found == items.end() ? nullptr : &*found;
}

std::vector<double> scaled(std::vector<double> values, double factor) {
  for (double& value : values) value *= factor;
  return values;
}

std::vector<double> with_gaps(const std::vector<std::optional<double>>& values, double factor) {
  std::vector<double> result;
  result.reserve(values.size());
  for (const std::optional<double>& value : values) result.push_back(value.value_or(kGap) * factor);
  return result;
}

PlotSeries curve_series(const Curve& curve, std::string label, Style style, int colour) {
  const double factor = lab_unit(curve.unit).factor;
  return {std::move(label),
          style,
          colour,
          curve.time_s,
          scaled(curve.value, factor),
          style == Style::band ? scaled(curve.band95, factor) : std::vector<double>()};
}

std::string time_label(const Run& run) {
  const std::string& origin = run.analysis.vocabulary.time_origin;
  return origin.empty() ? "time (s)" : "time from the " + origin + " (s)";
}

std::vector<PlotMark> event_marks(const LaunchResult& launch) {
  std::vector<PlotMark> marks;
  for (const ModelEvent& event : launch.events) {
    marks.push_back({replaced(event.name, "_", " "), event.time_s});
  }
  return marks;
}

// Adds the values that the fit used as points, and the outliers as crosses.
void add_points(Plot& plot, PlotSeries used, const Channel& channel) {
  PlotSeries aside{used.label.empty() ? "" : "outliers", Style::crosses, kPurple};
  for (std::size_t i = 0; i < std::min({channel.set_aside.size(), used.x.size(), used.y.size()});
       ++i) {
    if (!channel.set_aside[i]) continue;
    aside.x.push_back(used.x[i]);
    aside.y.push_back(std::exchange(used.y[i], kGap));
  }
  plot.series.push_back(std::move(used));
  if (!aside.x.empty()) plot.series.push_back(std::move(aside));
}

Plot channel_plot(const LaunchResult& launch, const Channel& channel) {
  const ShownUnit unit = lab_unit(channel.unit);
  Plot plot{.y_label = unit.label(symbol_text(channel.name)), .marks = event_marks(launch)};
  add_points(
      plot,
      {"measured", Style::points, kBlue, launch.time_s, with_gaps(channel.measured, unit.factor)},
      channel);
  if (const Curve* curve = named(launch.curves, channel.name)) {
    plot.series.push_back(curve_series(*curve, "model", Style::line, kOrange));
    if (!curve->band95.empty()) {
      plot.series.push_back(curve_series(*curve, "95 % band", Style::band, kOrange));
    }
  } else if (!channel.model.empty()) {
    plot.series.push_back(
        {"model", Style::line, kOrange, launch.time_s, with_gaps(channel.model, unit.factor)});
  }
  if (const Curve* reference = named(launch.curves, channel.name + "_reference")) {
    plot.series.push_back(curve_series(*reference, "at the reference value", Style::dashed, kGrey));
  }
  return plot;
}

// On a precise track the band is thinner than the line, and the reader would look for it in vain.
std::string band_text(const LaunchResult& launch, const Channel& channel) {
  const Curve* curve = named(launch.curves, channel.name);
  if (curve == nullptr || curve->band95.empty()) return {};
  const ShownUnit unit = fine_unit(channel.unit);
  return ", whose 95 % band is at most ± " +
         unit.after(significant(std::ranges::max(curve->band95) * unit.factor, 2));
}

Plot residual_plot(const LaunchResult& launch, const Channel& channel) {
  const ShownUnit unit = fine_unit(channel.unit);
  const std::size_t count =
      std::min({launch.time_s.size(), channel.measured.size(), channel.model.size()});
  PlotSeries residuals{"", Style::points, kBlue, launch.time_s, std::vector(count, kGap)};
  PlotSeries noise{"± 2 u of a point", Style::band, kGrey};
  double largest_used = 0.0;
  for (std::size_t i = 0; i < count; ++i) {
    if (!channel.measured[i] || !channel.model[i]) continue;
    residuals.y[i] = (*channel.measured[i] - *channel.model[i]) * unit.factor;
    if (i < channel.set_aside.size() && channel.set_aside[i]) continue;
    largest_used = std::max(largest_used, std::abs(residuals.y[i]));
    if (i >= channel.sigma.size()) continue;
    noise.x.push_back(launch.time_s[i]);
    noise.y.push_back(0.0);
    noise.y_half.push_back(2.0 * channel.sigma[i] * unit.factor);
  }
  // An outlier far out would flatten the rest. The plot of the track has it.
  constexpr double kFarOut = 3.0;
  std::ranges::replace_if(
      residuals.y, [&](double y) { return std::abs(y) > kFarOut * largest_used; }, kGap);

  const std::string quantity =
      launch.channels.size() == 1 ? "residual" : symbol_text(channel.name) + " residual";
  Plot plot{.y_label = unit.label(quantity),
            .series = {noise},
            .marks = event_marks(launch),
            .height = 0.75,
            .zero_line = true};

  add_points(plot, std::move(residuals), channel);
  return plot;
}

// "wall reaction N₂".
std::string quantity_text(const Vocabulary& vocabulary, const std::string& name) {
  const std::string meaning = meaning_of(vocabulary, name);
  return (meaning.empty() ? "" : meaning + " ") + symbol_text(name);
}

// The reaction that falls to zero where the model detaches, against the moment that was measured.
void add_detachment(Plot& plot, const Vocabulary& vocabulary, const LaunchResult& launch) {
  const Curve* reaction = named(launch.curves, vocabulary.detachment_curve);
  if (reaction == nullptr) return;
  plot.series.push_back(curve_series(*reaction, symbol_text(reaction->name), Style::line, kGreen));
  plot.series.back().on_right = true;
  plot.right_label = lab_unit(reaction->unit).label(quantity_text(vocabulary, reaction->name));
  if (launch.measured_detachment_s) {
    const double top = reaction->value.empty() ? 0.0 : std::ranges::max(reaction->value);
    plot.series.push_back({"LED switched",
                           Style::dashed,
                           kInk,
                           {*launch.measured_detachment_s, *launch.measured_detachment_s},
                           {0.0, top},
                           {},
                           true});
  }
}

std::optional<Figure> path_figure(const LaunchResult& launch, std::size_t index) {
  const Channel* x = named(launch.channels, "x");
  const Channel* y = named(launch.channels, "y");
  if (x == nullptr || y == nullptr) return std::nullopt;
  const ShownUnit unit = lab_unit(x->unit);
  Plot plot{.x_label = unit.label("x"),
            .y_label = unit.label("y"),
            .series = {{"measured", Style::points, kBlue, with_gaps(x->measured, unit.factor),
                        with_gaps(y->measured, unit.factor)},
                       {"model", Style::line, kOrange, with_gaps(x->model, unit.factor),
                        with_gaps(y->model, unit.factor)}},
            .equal_scales = true};
  // The curves are on a finer grid, which a flight of a few frames needs.
  const Curve* fine_x = named(launch.curves, "x");
  const Curve* fine_y = named(launch.curves, "y");
  if (fine_x != nullptr && fine_y != nullptr && fine_x->time_s == fine_y->time_s) {
    plot.series.back().x = scaled(fine_x->value, unit.factor);
    plot.series.back().y = scaled(fine_y->value, unit.factor);
  }
  return figure_of({plot}, "The path in the plane.", figure_file(index, "path"));
}

// The curves that were not measured, in one plot for each unit.
std::optional<Figure> reactions_figure(const Run& run, std::size_t index) {
  const LaunchResult& launch = run.analysis.launches[index];
  std::map<std::string, Plot> by_unit;
  for (const Curve& curve : launch.curves) {
    if (named(launch.channels, curve.name) != nullptr || curve.name.ends_with("_reference"))
      continue;
    Plot& plot = by_unit[curve.unit];
    // The detachment's curve keeps the colour that it has beside the track.
    const Vocabulary& vocabulary = run.analysis.vocabulary;
    const int colour = curve.name == vocabulary.detachment_curve
                           ? kGreen
                           : kPurple + static_cast<int>(plot.series.size());
    plot.series.push_back(
        curve_series(curve, quantity_text(vocabulary, curve.name), Style::line, colour));
  }
  std::vector<Plot> plots;
  for (auto& [unit, plot] : by_unit) {
    plot.x_label = time_label(run);
    plot.y_label = lab_unit(unit).label(unit == "N" ? "normal reaction" : "model");
    plot.marks = event_marks(launch);
    plot.height = by_unit.size() == 1 ? 0.6 : 1.0;
    plot.zero_line = true;
    plots.push_back(std::move(plot));
  }
  if (plots.empty()) return std::nullopt;
  return figure_of(plots,
                   by_unit.size() == 1 && by_unit.contains("N")
                       ? "Reactions of the fitted model. They are computed, not measured."
                       : "Further quantities of the fitted model. They are computed, not measured.",
                   figure_file(index, "reactions"));
}

std::optional<Figure> led_figure(const LaunchRecord& record, std::size_t index) {
  Plot plot{.x_label = "frame", .y_label = "light (1 = lit)", .height = 0.45, .whole_x = true};
  const auto add = [&](const std::optional<LedTrace>& led, const TimedEvent* contact,
                       const char* label, const char* event, int colour) {
    if (!led) return;
    PlotSeries series{label, Style::line, colour, {}, led->light};
    for (int i = 0; i < std::ssize(led->light); ++i) series.x.push_back(led->first_frame + i);
    plot.series.push_back(std::move(series));
    if (contact) plot.marks.push_back({event + with_decimals(contact->frame, 2), contact->frame});
  };
  add(record.evidence->release_led, record.measurement.event(kRelease), "LED 1", "release ", kGold);
  add(record.evidence->detach_led, record.measurement.event(kDetachment), "LED 2", "detachment ",
      kInk);
  if (plot.series.empty()) return std::nullopt;
  return figure_of({plot},
                   "The LEDs' light in each frame, and the frames at which their contacts opened.",
                   figure_file(index, "leds"));
}

}  // namespace

std::string figure_file(std::size_t launch, std::string_view name) {
  return fmt::format("figures/launch-{}-{}.svg", launch + 1, name);
}

std::vector<Figure> fit_figures(const Run& run, std::size_t index) {
  const LaunchResult& launch = run.analysis.launches[index];
  std::vector<Plot> tracks;
  std::vector<Plot> residuals;
  // The first plot's legend serves all.
  const auto stack = [&](std::vector<Plot>& plots, Plot plot) {
    plot.x_label = time_label(run);
    for (PlotSeries& series : plot.series) {
      if (!plots.empty()) series.label.clear();
    }
    plots.push_back(std::move(plot));
  };
  for (const Channel& channel : launch.channels) {
    stack(tracks, channel_plot(launch, channel));
    if (!launch.parameters.empty()) stack(residuals, residual_plot(launch, channel));
  }
  if (tracks.empty()) return {};
  const std::string file = figure_file(index, "fit");
  if (residuals.empty()) {
    return {figure_of(tracks, "The measurement. No model was fitted to it.", file)};
  }

  if (tracks.size() > 1) {
    return {
        figure_of(tracks, "The measurement over the fitted model.", file),
        figure_of(residuals, "The residuals, measured − model.", figure_file(index, "residuals"))};
  }
  Plot& track = tracks.front();
  track.height = 1.5;
  const Vocabulary& vocabulary = run.analysis.vocabulary;
  add_detachment(track, vocabulary, launch);
  const Channel& channel = launch.channels.front();
  std::string caption = "The " + quantity_text(vocabulary, channel.name) +
                        ", as measured, over the fitted model" + band_text(launch, channel) + ".";
  if (!track.right_label.empty()) {
    caption += " The model detaches where its " +
               quantity_text(vocabulary, vocabulary.detachment_curve) + " falls to zero";
    caption += launch.measured_detachment_s ? "; the LED shows when the body did." : ".";
  }
  return {figure_of({track, residuals.front()}, caption + " Below: measured − model.", file)};
}

std::vector<Figure> further_figures(const Run& run, std::size_t index) {
  const LaunchResult& launch = run.analysis.launches[index];
  const LaunchRecord& record = run.records.at(index);
  std::vector<Figure> figures;
  const auto add = [&](std::optional<Figure> figure) {
    if (figure) figures.push_back(std::move(*figure));
  };
  add(path_figure(launch, index));
  add(reactions_figure(run, index));
  if (record.evidence) add(led_figure(record, index));
  return figures;
}

}  // namespace slipfit
