// Places in a picture. (0, 0) is the centre of the top-left pixel of the picture as displayed.
#pragma once

namespace slipfit {

struct Pixel {
  double x = 0.0;
  double y = 0.0;
};

struct Circle {
  Pixel centre;
  double radius_px = 0.0;
};

// Whole pixels, from (x, y) to (x + width - 1, y + height - 1).
struct Region {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

// Both ends belong to the range.
struct FrameRange {
  int first = 0;
  int last = 0;
};

}  // namespace slipfit
