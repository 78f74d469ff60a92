// A pinhole camera with radial distortion, and straight lines in its axes: x to the right, y down
// and z ahead, in millimetres.
#pragma once

#include <opencv2/core/matx.hpp>
#include <opencv2/core/types.hpp>

namespace slipfit {

// Without distortion, pixel p would lie at centre + (p - centre) (1 + k1 r^2 + k2 r^4 + k3 r^6),
// where r = |p - centre| / unit_px.
struct Camera {
  double focal_px = 1.0;
  cv::Point2d centre;
  double unit_px = 1.0;
  double k1 = 0.0;
  double k2 = 0.0;
  double k3 = 0.0;

  [[nodiscard]] double stretch(double r2) const { return 1.0 + r2 * (k1 + r2 * (k2 + r2 * k3)); }
  [[nodiscard]] cv::Vec3d ray(cv::Point2d pixel) const {  // With z = 1.
    const cv::Point2d offset = pixel - centre;
    const double r2 = offset.dot(offset) / (unit_px * unit_px);
    const cv::Point2d slope = offset * (stretch(r2) / focal_px);
    return {slope.x, slope.y, 1.0};
  }
  [[nodiscard]] cv::Point2d pixel(const cv::Vec3d& ray) const;
};

struct SpaceLine {
  cv::Vec3d origin;
  cv::Vec3d direction;  // A unit vector.

  [[nodiscard]] cv::Vec3d at(double along_mm) const { return origin + along_mm * direction; }
  // The place on the line that is nearest to the ray.
  [[nodiscard]] double along_mm(const cv::Vec3d& ray) const;
  // Its dot product with a ray whose z is 1 is the signed distance from the line's image, in focal
  // lengths.
  [[nodiscard]] cv::Vec3d image() const;
};

}  // namespace slipfit
