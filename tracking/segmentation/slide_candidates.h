// Links blobs into tracklets that move along a straight line with constant acceleration, as a free
// body on a track does and a hand does not.
#pragma once

#include <vector>

#include "tracking/segmentation/slide_options.h"
#include "tracking/segmentation/transient_blobs.h"

namespace slipfit {

// Times are in frame periods, and lengths in the video's pixels.
struct SlideCandidate {
  double first_time = 0.0;  // Of its blobs, which miss the slowest part of the motion.
  double last_time = 0.0;
  int stride = 1;
  cv::Point2d middle;     // A point of its line,
  cv::Point2d direction;  // and the way along it in which it accelerates.
  // When its speed is zero, by extrapolation. Empty if that hardly changes.
  std::optional<double> rest_time;
  double travel_px = 0.0;
  double length_px = 0.0;  // The body's, along the line
  double width_px = 0.0;   // and across it.
  TransientBlob clearest;  // In which it is free, and has its usual size.
  double score = 0.0;

  [[nodiscard]] double duration() const { return last_time - first_time; }
  [[nodiscard]] bool speeds_up() const {
    return rest_time && *rest_time < last_time - 0.3 * duration();
  }
};

// The best first. One slide usually gives several, at different time scales.
[[nodiscard]] std::vector<SlideCandidate> slide_candidates(const std::vector<BlobSeries>& blobs,
                                                           double picture_side_px,
                                                           const SlideOptions& options);

}  // namespace slipfit
