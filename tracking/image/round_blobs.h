// Finds round patches of any size in a picture of what moves.
#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace slipfit {

struct RoundBlob {
  cv::Point2d centre;
  double radius_px = 0.0;
  double strength = 0.0;  // 1 for a full disc that stands alone; a rod gives 0.
};

// Adds the round patches of radius sqrt(2) * `sigma` in `level`, which is CV_32FC1 and `shrink`
// times smaller than the picture that the blobs are given in.
void add_round_peaks(const cv::Mat& level, double sigma, int shrink, float least_strength,
                     std::vector<RoundBlob>& blobs);

// The strongest few, strongest first, with radii from 3 px to a fifth of the picture's longer side.
// `share` is CV_8UC1.
[[nodiscard]] std::vector<RoundBlob> find_round_blobs(const cv::Mat& share);

}  // namespace slipfit
