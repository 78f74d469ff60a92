#include "tracking/scene/camera.h"

#include <cmath>

namespace slipfit {

cv::Point2d Camera::pixel(const cv::Vec3d& ray) const {
  constexpr int kMaxSteps = 12;
  constexpr double kLastStep = 1e-5;  // Newton's method leaves the square of it.
  const cv::Point2d ideal = cv::Point2d(ray[0], ray[1]) * (focal_px / ray[2]);
  const double ideal_r2 = ideal.dot(ideal) / (unit_px * unit_px);
  double shrink = 1.0;  // Solves shrink * stretch(r^2) = 1, with r = shrink * ideal r.
  for (int i = 0; i < kMaxSteps; ++i) {
    const double r2 = shrink * shrink * ideal_r2;
    const double step =
        (shrink * stretch(r2) - 1.0) / (1.0 + r2 * (3.0 * k1 + r2 * (5.0 * k2 + r2 * 7.0 * k3)));
    shrink -= step;
    if (std::abs(step) < kLastStep) break;
  }
  return centre + ideal * shrink;
}

double SpaceLine::along_mm(const cv::Vec3d& ray) const {
  const cv::Vec3d square_to_ray = direction - ray * (ray.dot(direction) / ray.dot(ray));
  return -origin.dot(square_to_ray) / direction.dot(square_to_ray);
}

cv::Vec3d SpaceLine::image() const {
  const cv::Vec3d normal = origin.cross(direction);
  return normal / std::hypot(normal[0], normal[1]);
}

}  // namespace slipfit
