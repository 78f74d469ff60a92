// The SVG that all charts share. It has no style sheet and no ids, so that any drawing program
// opens it and any number of charts can stand in one page.
#pragma once

#include <string>
#include <string_view>

#include "base/geometry.h"

namespace slipfit {

inline constexpr double kFontPx = 13.0;
inline constexpr double kRowPx = 18.0;  // From one line of text to the next.
inline constexpr std::string_view kGridColour = "#e3e6ea";

[[nodiscard]] std::string_view colour_code(int place_in_palette);

// Enough for DejaVu Sans, the widest font that stands in for Helvetica.
[[nodiscard]] double text_width_px(std::string_view text);

// A path's `d`, to a tenth of a pixel.
class SvgPath {
 public:
  SvgPath& move_to(Pixel place) { return add('M', place); }
  SvgPath& line_to(Pixel place) { return add(' ', place); }
  SvgPath& segment(Pixel from, Pixel to) { return move_to(from).line_to(to); }
  SvgPath& box(Pixel corner, Pixel opposite);
  SvgPath& dot(Pixel place);  // Shows under a round line cap.
  SvgPath& cross(Pixel place);

  [[nodiscard]] std::string stroked(std::string_view colour, double width_px,
                                    std::string_view more_attributes = {}) const;
  [[nodiscard]] std::string filled(std::string_view colour, double opacity) const;

 private:
  SvgPath& add(char command, Pixel place);
  std::string data_;
};

enum class Anchor { start, middle, end };

// `place` is at the middle of the letters' height.
[[nodiscard]] std::string svg_text(Pixel place, std::string_view text, Anchor anchor,
                                   std::string_view more_attributes = {});

[[nodiscard]] std::string svg_document(double width_px, double height_px,
                                       std::string_view description, std::string_view content,
                                       std::string_view more_attributes = {});

}  // namespace slipfit
