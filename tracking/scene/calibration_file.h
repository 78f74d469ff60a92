// A camera as the user calibrated it with OpenCV.
#pragma once

#include <array>
#include <filesystem>
#include <opencv2/core/types.hpp>

namespace slipfit {

struct LensCalibration {
  cv::Point2d focal_px;
  cv::Point2d centre;
  // OpenCV's k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4, or a fisheye's k1 k2 k3 k4.
  std::array<double, 12> distortion{};
  bool fisheye = false;

  // Between the image and that of a pinhole camera with the same centre and focal_px.x.
  [[nodiscard]] cv::Point2d distorted(cv::Point2d ideal) const;
  [[nodiscard]] cv::Point2d undistorted(cv::Point2d pixel) const;
};

// Reads YAML, XML or JSON as OpenCV, ROS and common scripts write it. Throws InputError, also if
// the file was made for images of another size. `image` and the result are in pixels that have
// been shrunk by `shrink_factor`.
[[nodiscard]] LensCalibration read_calibration_file(const std::filesystem::path& path,
                                                    cv::Size image, int shrink_factor = 1);

}  // namespace slipfit
