#include "reports/svg/svg.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

#include "reports/messages/safe_text.h"
#include "reports/svg/plot.h"

namespace slipfit {
namespace {

// A report has some thousand coordinates a launch, and whole numbers are the quickest to write.
void append_tenths(std::string& text, double value) {
  const long tenths = std::lround(std::abs(value) * 10.0);
  if (value < 0.0 && tenths != 0) text += '-';
  std::array<char, 24> digits{};
  text.append(digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), tenths / 10).ptr);
  if (tenths % 10 != 0) text.append({'.', static_cast<char>('0' + tenths % 10)});
}

}  // namespace

std::string_view colour_code(int place_in_palette) {
  // After Okabe and Ito, darkened to a contrast of 4.5 on white.
  static constexpr std::array<std::string_view, 7> kPalette{
      "#0b62a4", "#c24e08", "#007a58", "#8a4fa8", "#946c00", "#66707c", "#1b2330"};
  return kPalette[static_cast<std::size_t>(place_in_palette) % kPalette.size()];
}

double text_width_px(std::string_view text) {
  constexpr std::string_view kNarrow = " !'(),./:;I[]fijlrt";
  constexpr std::string_view kWide = "%=MWmw";
  double ems = 0.63 * static_cast<double>(display_width(text));
  for (const char letter : text) {
    if (kNarrow.find(letter) != std::string_view::npos) ems -= 0.28;
    if (kWide.find(letter) != std::string_view::npos) ems += 0.32;
  }
  return ems * kFontPx;
}

SvgPath& SvgPath::add(char command, Pixel place) {
  data_ += command;
  append_tenths(data_, place.x);
  data_ += ' ';
  append_tenths(data_, place.y);
  return *this;
}

SvgPath& SvgPath::box(Pixel corner, Pixel opposite) {
  move_to(corner).line_to({opposite.x, corner.y}).line_to(opposite).line_to({corner.x, opposite.y});
  data_ += 'z';
  return *this;
}

SvgPath& SvgPath::dot(Pixel place) {
  move_to(place).data_ += "h.01";
  return *this;
}

SvgPath& SvgPath::cross(Pixel place) {
  move_to(place).data_ += "m-4-4l8 8m0-8l-8 8";
  return *this;
}

std::string SvgPath::stroked(std::string_view colour, double width_px,
                             std::string_view more_attributes) const {
  if (data_.empty()) return {};
  return fmt::format(R"(<path fill="none" stroke="{}" stroke-width="{}"{} d="{}"/>)", colour,
                     width_px, more_attributes, data_);
}

std::string SvgPath::filled(std::string_view colour, double opacity) const {
  if (data_.empty()) return {};
  return fmt::format(R"(<path fill="{}" fill-opacity="{}" d="{}"/>)", colour, opacity, data_);
}

std::string svg_text(Pixel place, std::string_view text, Anchor anchor,
                     std::string_view more_attributes) {
  if (text.empty()) return {};
  constexpr double kBaselineBelowMiddlePx = 0.35 * kFontPx;
  std::string element = "<text x=\"";
  append_tenths(element, place.x);
  element += "\" y=\"";
  append_tenths(element, place.y + kBaselineBelowMiddlePx);
  element += anchor == Anchor::start    ? "\""
             : anchor == Anchor::middle ? "\" text-anchor=\"middle\""
                                        : "\" text-anchor=\"end\"";
  return element.append(more_attributes).append(">").append(escaped(text)).append("</text>");
}

std::string svg_document(double width_px, double height_px, std::string_view description,
                         std::string_view content, std::string_view more_attributes) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" )"
      R"(viewBox="0 0 {0:.0f} {1:.0f}" role="img" aria-label="{2}" )"
      R"(font-family="Helvetica, Arial, sans-serif" font-size="{3}" fill="{4}" )"
      R"(stroke-linejoin="round"{5}><rect width="{0:.0f}" height="{1:.0f}" fill="#fff"/>{6}</svg>)"
      "\n",
      width_px, height_px, escaped(description), kFontPx, colour_code(kInk), more_attributes,
      content);
}

}  // namespace slipfit
