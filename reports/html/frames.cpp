#include "reports/html/frames.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reports/html/launch_figures.h"
#include "reports/messages/numbers.h"
#include "reports/messages/safe_text.h"
#include "reports/overlay/model_position.h"
#include "reports/svg/svg.h"

namespace slipfit {
namespace {

// Bright enough for any picture, and unlike steel, copper and wood.
constexpr std::string_view kBodyColour = "#19f0ff";
constexpr std::string_view kModelColour = "#ff9a1f";
constexpr std::string_view kRulerColour = "#ff2fd0";
constexpr std::string_view kLedColour = "#ffffff";

// In the page: base64, and the markup around it.
std::size_t bytes_of(const Snapshot& snapshot) { return snapshot.jpeg.size() * 4 / 3 + 800; }

std::optional<std::size_t> row_at(const Measurement& measurement, int frame) {
  const auto row = std::ranges::find(measurement.frame, frame);
  if (row == measurement.frame.end()) return std::nullopt;
  return static_cast<std::size_t>(row - measurement.frame.begin());
}

// Its coordinates are the picture's pixels, whose edges lie at the halves.
std::string snapshot_svg(const Snapshot& snapshot, std::string_view description,
                         std::string_view drawing) {
  const Region& region = snapshot.region;
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )"
      R"(width="{2}" height="{3}" viewBox="{0} {1} {2} {3}" role="img" aria-label="{4}">)"
      R"(<image x="{0}" y="{1}" width="{2}" height="{3}" preserveAspectRatio="none" )"
      R"(xlink:href="{5}"/>{6}</svg>)",
      region.x - 0.5, region.y - 0.5, region.width, region.height, description,
      data_url("image/jpeg", snapshot.jpeg), drawing);
}

// A ring round a ball, and a box round any other body.
std::string outline_svg(const Target& body, std::string_view colour, double line_px,
                        std::string_view attributes = {}) {
  return fmt::format(
      R"(<rect x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}" rx="{:.2f}" fill="none" )"
      R"(stroke="{}" stroke-width="{:.2f}"{}/>)",
      body.centre.x - body.width_px / 2.0, body.centre.y - body.height_px / 2.0, body.width_px,
      body.height_px, body.is_ball ? body.radius_px() : 0.0, colour, line_px, attributes);
}

std::string ruler_svg(const std::vector<RulerTick>& ticks, double line_px) {
  if (ticks.size() < 2) return {};
  const Pixel along{ticks.back().place.x - ticks.front().place.x,
                    ticks.back().place.y - ticks.front().place.y};
  const double reach = 4.0 * line_px / std::max(std::hypot(along.x, along.y), 1.0);
  const Pixel across{-along.y * reach, along.x * reach};
  SvgPath path;
  path.move_to(ticks.front().place);
  for (const RulerTick& tick : ticks) path.line_to(tick.place);
  for (const auto& [place, along_m] : ticks) {
    path.segment({place.x - across.x, place.y - across.y},
                 {place.x + across.x, place.y + across.y});
  }
  return path.stroked(kRulerColour, line_px);
}

std::string led_svg(const std::optional<LedTrace>& led, std::string_view name, const Region& region,
                    double line_px, bool label_above) {
  if (!led) return {};
  const double font_px = 13.0 * line_px;
  const Circle ring{led->place.centre, 1.3 * led->place.radius_px + 2.0 * line_px};
  const double offset_px = ring.radius_px + 0.8 * font_px;
  const auto within = [](double value, int start, int length, double margin) {
    return std::max(start + margin, std::min(value, start + length - margin));
  };
  return outline_svg(Target::of(ring), kLedColour, line_px) +
         fmt::format(
             R"(<text x="{:.1f}" y="{:.1f}" dy=".35em" text-anchor="middle" font-size="{:.1f}" )"
             R"(font-family="Helvetica, Arial, sans-serif" fill="{}" stroke="#000" )"
             R"(stroke-width="{:.1f}" stroke-linejoin="round" paint-order="stroke">{}</text>)",
             within(ring.centre.x, region.x, region.width, 1.6 * font_px),
             within(ring.centre.y + (label_above ? -offset_px : offset_px), region.y, region.height,
                    font_px),
             font_px, kLedColour, 2.5 * line_px, name);
}

std::string scene_svg(const LaunchRecord& record) {
  const LaunchEvidence& evidence = *record.evidence;
  const Region& region = evidence.overview.region;
  // About one and a third pixels of the page.
  const double line_px = std::ceil(std::max(region.width, region.height) / 40.0) / 10.0;
  std::string drawing = ruler_svg(evidence.ruler.ticks, line_px);
  constexpr std::size_t kMaxDots = 200;
  const std::optional<std::size_t> row = row_at(record.measurement, evidence.overview.frame);
  for (const auto& track : record.measurement.bodies) {
    SvgPath path;
    for (std::size_t i = 0; i < track.size(); i += 1 + track.size() / kMaxDots) {
      if (track[i]) path.dot(track[i]->centre);
    }
    const double dot_px = (track.size() < kMaxDots / 4 ? 3.0 : 1.5) * line_px;
    drawing += path.stroked(kBodyColour, dot_px, R"( stroke-linecap="round")");
    if (row && track[*row]) drawing += outline_svg(*track[*row], kBodyColour, line_px);
  }
  drawing += led_svg(evidence.release_led, "LED 1", region, line_px, true);
  drawing += led_svg(evidence.detach_led, "LED 2", region, line_px, false);
  return snapshot_svg(evidence.overview, "The scene, with what was found drawn on", drawing);
}

// "ξ = 201.33 mm, model 201.31 mm".
std::string reading_text(const Channel& channel, std::size_t point) {
  if (point >= channel.measured.size() || !channel.measured[point])
    return symbol_text(channel.name) + " not measured";
  const ShownUnit unit = lab_unit(channel.unit);
  const auto text = [&](double value) { return unit.after(with_decimals(value * unit.factor, 2)); };
  std::string reading = symbol_text(channel.name) + " = " + text(*channel.measured[point]);
  if (point < channel.model.size() && channel.model[point])
    reading += " (model " + text(*channel.model[point]) + ")";
  if (point < channel.set_aside.size() && channel.set_aside[point]) reading += ", an outlier";
  return reading;
}

std::string bodies_svg(const Measurement& measurement, const LaunchResult& launch, std::size_t row,
                       double line_px) {
  std::string drawing;
  for (std::size_t i = 0; i < measurement.bodies.size(); ++i) {
    const std::optional<Target>& body = measurement.bodies[i][row];
    if (!body) continue;
    const auto [x, y] = body->centre;
    const double arm_px = 5.0 * line_px;
    drawing += outline_svg(*body, kBodyColour, line_px, R"( class="body")") +
               SvgPath()
                   .segment({x - arm_px, y}, {x + arm_px, y})
                   .segment({x, y - arm_px}, {x, y + arm_px})
                   .stroked(kBodyColour, line_px);
  }
  for (std::size_t i = 0; i < measurement.bodies.size(); ++i) {
    if (const auto model = model_position(measurement, launch, i, row)) {
      drawing += SvgPath()
                     .dot(model->centre)
                     .stroked(kModelColour, 3.5 * line_px, R"( stroke-linecap="round")");
    }
  }
  return drawing;
}

std::string close_up_html(const Snapshot& snapshot, const Measurement& measurement,
                          const LaunchResult& launch, bool printed) {
  std::string drawing;
  std::string data;
  std::string reading;
  const std::optional<std::size_t> row = row_at(measurement, snapshot.frame);
  if (row) drawing = bodies_svg(measurement, launch, *row, snapshot.region.width / 170.0);
  if (row && *row < launch.time_s.size()) {
    data = fmt::format(R"( data-time="{:.6f}")", launch.time_s[*row]);
    reading = ": t = " + with_decimals(launch.time_s[*row], 3) + " s";
    for (const Channel& channel : launch.channels) reading += ", " + reading_text(channel, *row);
  }
  return fmt::format(
      R"(<div class="close-up{}" data-number="{}"{} data-reading="Frame {}{}">{}</div>)"
      "\n",
      printed ? " printed" : "", snapshot.frame, data, snapshot.frame,
      escaped(with_hard_spaces(reading)),
      snapshot_svg(snapshot, fmt::format("Close-up of frame {}", snapshot.frame), drawing));
}

// Whether item `i` of `total` is among `count` that are spread evenly from the first to the last.
bool is_sampled(std::size_t i, std::size_t total, std::size_t count) {
  if (count >= total) return true;
  if (count < 2) return count == 1 && i == total / 2;
  return i == 0 || i * (count - 1) / (total - 1) != (i - 1) * (count - 1) / (total - 1);
}

std::size_t close_ups_within(const std::vector<Snapshot>& all, std::size_t max_bytes) {
  std::size_t largest = 1;
  for (const Snapshot& snapshot : all) largest = std::max(largest, bytes_of(snapshot));
  return std::min(all.size(), max_bytes / largest);
}

std::string stepper_html(const LaunchRecord& record, const LaunchResult& launch,
                         std::size_t count) {
  constexpr std::size_t kPrintedCloseUps = 6;
  const std::vector<Snapshot>& all = record.evidence->close_ups;
  if (count == 0) return {};
  std::string html = R"(<div class="close-ups">)";
  for (std::size_t i = 0, shown = 0; i < all.size(); ++i) {
    if (!is_sampled(i, all.size(), count)) continue;
    html += close_up_html(all[i], record.measurement, launch,
                          is_sampled(shown++, count, kPrintedCloseUps));
  }
  return html + fmt::format(
                    R"(</div><div class="stepper screen-only" hidden>)"
                    R"(<button type="button" data-step="-1" aria-label="Previous frame">‹</button>)"
                    R"(<input type="range" min="0" max="{}" value="0" aria-label="Frame">)"
                    R"(<button type="button" data-step="1" aria-label="Next frame">›</button>)"
                    "<output></output></div>",
                    count - 1);
}

std::string scene_caption(const LaunchEvidence& evidence, const std::string& body) {
  const RulerEvidence& ruler = evidence.ruler;
  std::string caption = fmt::format("The scene is frame {}, with the {}'s path (cyan)",
                                    evidence.overview.frame, body);
  if (ruler.ticks.size() == 2) caption += " and the two marks that give the scale (magenta)";
  if (ruler.ticks.size() > 2) caption += " and the fitted ruler (magenta)";
  if (ruler.rms_px > 0.0)
    caption += ", which meets the ticks to " + significant(ruler.rms_px, 2) + " px RMS";
  if (ruler.px_per_mm > 0.0)
    caption +=
        fmt::format(". A millimetre at the {} is {} px", body, significant(ruler.px_per_mm, 3));
  return caption + ".";
}

}  // namespace

ReportPart frames_part(const Run& run, std::size_t index, std::size_t max_bytes) {
  const LaunchRecord& record = run.records.at(index);
  if (!record.evidence) return {};
  const LaunchEvidence& evidence = *record.evidence;
  const std::string& body = run.analysis.vocabulary.body;
  ReportPart part;
  std::string scene;
  if (!evidence.overview.jpeg.empty()) {
    part.figures.push_back({figure_file(index, "scene"), scene_svg(record)});
    // The scene must leave room for some close-ups.
    if (part.figures.back().bytes.size() <= max_bytes * 4 / 5) scene = part.figures.back().bytes;
  }
  const std::size_t count = close_ups_within(evidence.close_ups, max_bytes - scene.size());
  const std::string stepper = stepper_html(record, run.analysis.launches[index], count);
  if (stepper.empty() && part.figures.empty()) return {};
  std::string caption;
  if (!stepper.empty()) {
    caption = fmt::format(
        "The close-up shows the {} as found (cyan) and the model's position (orange dot); the page "
        "holds {} of the {} frames. ",
        body, count, record.measurement.rows());
  }
  if (!scene.empty()) caption += scene_caption(evidence, body);
  if (!scene.empty() && !stepper.empty()) caption += " The dashed outline follows the slider.";
  caption = escaped(with_hard_spaces(caption));
  if (!part.figures.empty()) {
    caption += R"( <span class="screen-only">)" +
               link_html(part.figures.back().name, scene.empty() ? "The whole scene" : "SVG") +
               "</span>";
  }
  part.html = fmt::format(
      R"(<figure class="frames" data-scene="{}">{}<div class="scene">{}</div><figcaption>{}</figcaption></figure>)"
      "\n",
      evidence.overview.frame, stepper, scene, caption);
  return part;
}

}  // namespace slipfit
