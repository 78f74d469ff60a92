// The thresholds of finding a body that slides.
#pragma once

namespace slipfit {

struct SlideOptions {
  double min_contrast = 9.0;  // Of the body against what is behind it, in grey levels.
  double min_travel = 0.08;   // As a fraction of the picture's longer side.
  // How far the path may bow from a straight line, as a fraction of its length. A wide lens alone
  // makes 0.02.
  double max_bow = 0.035;
  // A thing is being carried while it is joined to a moving thing this many times as wide.
  double carrier_width_ratio = 2.5;
};

}  // namespace slipfit
