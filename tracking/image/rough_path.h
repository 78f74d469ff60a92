// Where a body is in some of a launch's frames, roughly.
#pragma once

#include <vector>

#include "base/geometry.h"

namespace slipfit {

struct PathPoint {
  int frame = 0;
  Pixel centre;  // In pixels of the whole image.
};

struct RoughPath {
  std::vector<PathPoint> points;  // In order of time.
  double radius_px = 0.0;         // Of the body: 0.8 to 1.3 times the truth.
  // The unit vector square to the path that points up in the lab, however the camera was held.
  // Zero if nothing showed it.
  Pixel upward;
};

}  // namespace slipfit
