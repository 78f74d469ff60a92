#include "reports/messages/budget.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string_view>

#include "reports/messages/numbers.h"

namespace slipfit {
namespace {

struct InputPhrases {
  std::string_view input;
  std::string_view title;
  std::string_view remedy;
};

constexpr InputPhrases kInputs[] = {
    {"launch.angle", "Release angle", "measure the release angle more closely"},
    {"launch.start_xi", "Starting position", "measure the starting position more closely"},
    {"launch.floor_tilt", "Tilt of the floor groove", "level the floor groove more closely"},
    {"launch.gravity", "Local gravity", "enter your local gravity"},
    {"body.length", "Length of the body", "measure the body's length more closely"},
    {"body.rod_mass", "Mass of the rod", "weigh the rod"},
    {"body.nut_mass", "Mass of the nuts", "weigh the nuts"},
    {"body.lower_radius", "Lower ball's radius", "measure the lower ball more closely"},
    {"body.upper_radius", "Upper ball's radius", "measure the upper ball more closely"},
    {"body.rod_radius", "Rod's radius", "weigh the rod"},
    {"body.density", "Density", "weigh the balls"},
    {"ruler.scale", "Scale of the ruler", "check the ruler against a better one"},
    {"camera.frame_rate", "Frame rate", "check the frame rate by filming a good clock"},
    {"camera.readout", "Rolling shutter", "enter the sensor's readout time"},
    {"tracking", "Noise of the track", "record more launches, or track more precisely"},
    {"scatter", "Scatter between launches", "record more launches"},
    {"release_time", "Moment of release", "keep LED 1 bright and in view"},
    {"optical_scale", "Scale of the picture", "lay the ruler closer to the ball's path"},
    {"optical_bend", "Unseen perspective", "film a millimetre ruler along the groove"},
    {"optical_distortion", "Distortion of the track", "film from further away, square on"},
    {"g", "Local gravity", "enter your local gravity"},
    {"angle_zero", "Zero of the angles", "level the camera, or film the balls at rest"},
    {"camera_squint", "Camera out of square", "aim the camera squarely at the plane of the swing"},
    {"model_error", "Misfit of the model", "remove the cause of the failed check"},
};

const InputPhrases* phrases_of(const std::string& input) {
  const auto* found = std::ranges::find(kInputs, input, &InputPhrases::input);
  return found == std::end(kInputs) ? nullptr : found;
}

ShownUnit unit_of(const BudgetLine& line) {
  if (line.unit.empty() && (line.input.ends_with("scale") || line.input == "camera.frame_rate")) {
    return {"%", 100.0};  // A ratio to the stated value.
  }
  return line.unit == "s" ? fine_unit(line.unit) : lab_unit(line.unit);
}

}  // namespace

std::string input_title(const std::string& input) {
  const InputPhrases* phrases = phrases_of(input);
  return phrases != nullptr ? std::string(phrases->title) : symbol_text(input);
}

std::string input_value_text(const BudgetLine& line) {
  if (!line.value) return {};
  const ShownUnit unit = unit_of(line);
  return unit.after(rounded_by(*line.value * unit.factor, line.u.value_or(0.0) * unit.factor));
}

std::string input_u_text(const BudgetLine& line) {
  if (!line.u) return {};
  const ShownUnit unit = unit_of(line);
  return unit.after(significant(*line.u * unit.factor, 2));
}

std::vector<BudgetLine> merged_by_input(const std::vector<BudgetLine>& budget) {
  std::vector<BudgetLine> merged;
  for (const BudgetLine& line : budget) {
    const auto same = std::ranges::find_if(merged, [&](const BudgetLine& other) {
      return other.input == line.input && other.belongs_to_rig == line.belongs_to_rig;
    });
    if (same == merged.end()) {
      merged.push_back(line);
      continue;
    }
    same->share += line.share;
    same->contribution = std::hypot(same->contribution, line.contribution);
    same->u_is_default = same->u_is_default || line.u_is_default;
    if (same->value != line.value) same->value.reset();
    if (same->u != line.u) same->u.reset();
  }
  std::ranges::stable_sort(merged, std::greater{}, &BudgetLine::share);
  return merged;
}

bool lacks_scatter(const Analysis& analysis) {
  return std::ranges::count(analysis.launches, true, &LaunchResult::pooled) == 1 &&
         std::ranges::count(analysis.budget, "scatter", &BudgetLine::input) == 0;
}

std::string budget_advice(const std::vector<BudgetLine>& budget, double u) {
  if (budget.empty()) return {};
  const BudgetLine line = merged_by_input(budget).front();
  const InputPhrases* phrases = phrases_of(line.input);
  const std::string symbol = symbol_text(line.input);
  return fmt::format(
      "To shrink the uncertainty most, {}. {}{} makes up {} of the variance; without that, u would "
      "be {}.",
      phrases != nullptr ? std::string(phrases->remedy) : "measure " + symbol + " more closely",
      phrases != nullptr ? "The " + as_clause(phrases->title) : "The value of " + symbol,
      line.u_is_default && line.u ? ", at its default of ± " + input_u_text(line) + "," : "",
      percent(line.share), significant(u * std::sqrt(std::max(1.0 - line.share, 0.0)), 2));
}

}  // namespace slipfit
