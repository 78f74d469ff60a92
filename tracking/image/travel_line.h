// The line of the ball's travel in the image, and which side of it is up.
#pragma once

#include <opencv2/core/types.hpp>
#include <span>

#include "tracking/image/clip.h"
#include "tracking/image/rough_path.h"

namespace slipfit {

[[nodiscard]] inline cv::Point2d to_point(Pixel pixel) { return {pixel.x, pixel.y}; }
[[nodiscard]] inline Pixel to_pixel(cv::Point2d point) { return {point.x, point.y}; }

// Of the clip's frames, in the whole image.
[[nodiscard]] inline cv::Point2d corner_of(const ClipView& view) {
  return cv::Point2d(view.region.x, view.region.y);
}

// Axes in the image: u runs `along`, and v a quarter turn clockwise from it.
struct ImageAxes {
  cv::Point2d origin;
  cv::Point2d along{1.0, 0.0};

  [[nodiscard]] cv::Point2d across() const { return {-along.y, along.x}; }
  [[nodiscard]] cv::Point2d at(double u, double v) const {
    return origin + u * along + v * across();
  }
  [[nodiscard]] double u_of(cv::Point2d point) const { return (point - origin).dot(along); }
  [[nodiscard]] double v_of(cv::Point2d point) const { return (point - origin).dot(across()); }
};

struct TravelLine {
  ImageAxes axes;  // From the middle of the travel, in its direction.
  double length_px = 0.0;
};

// Needs two detections in different places.
[[nodiscard]] TravelLine travel_line(std::span<const PathPoint> detections);

// One passage along the line that the path keeps to for the longest way, from end to end: without a
// return, and without a fall from the end of a track.
[[nodiscard]] RoughPath straight_part(RoughPath path);

// The unit vector across the line that points up in the lab, however the camera was held. The rod
// shows it, rising backwards from the ball; where it cannot be seen, up is the image's.
[[nodiscard]] cv::Point2d upward_direction(const RoughPath& path);

}  // namespace slipfit
