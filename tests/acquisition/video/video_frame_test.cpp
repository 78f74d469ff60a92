#include "acquisition/video/video_frame.h"

#include <doctest/doctest.h>

#include <opencv2/core.hpp>

namespace slipfit {
namespace {

VideoFrame random_frame() {
  VideoFrame frame{.luma = cv::Mat(45, 71, CV_8UC1),
                   .cb = cv::Mat(23, 36, CV_8UC1),
                   .cr = cv::Mat(23, 36, CV_8UC1)};
  cv::RNG random(1);
  for (cv::Mat plane : {frame.luma, frame.cb, frame.cr})
    random.fill(plane, cv::RNG::UNIFORM, 0, 256);
  return frame;
}

}  // namespace

TEST_CASE("a part of a frame has the colours of the whole") {
  const VideoFrame frame = random_frame();
  const cv::Mat whole = to_rgb(frame);
  // Vector and scalar code round differently, by one level at most.
  CHECK(cv::norm(to_rgb(frame, {3, 5, 68, 40}), whole(cv::Rect(3, 5, 68, 40)), cv::NORM_INF) <= 1);
  CHECK(cv::norm(to_rgb(cropped(frame, {4, 6, 67, 39})), whole(cv::Rect(4, 6, 67, 39)),
                 cv::NORM_INF) <= 1);
}

TEST_CASE("a shrunk pixel is the mean of its block") {
  const VideoFrame frame = random_frame();
  for (int factor = 1; factor <= 9; ++factor) {
    const VideoFrame small = shrunk(frame, factor);
    REQUIRE(small.luma.size() == cv::Size(71 / factor, 45 / factor));
    CHECK(small.cb.size() == cv::Size((small.luma.cols + 1) / 2, (small.luma.rows + 1) / 2));
    const double mean = cv::mean(frame.luma(cv::Rect(6 * factor, 4 * factor, factor, factor)))[0];
    CHECK(std::abs(small.luma.at<uchar>(4, 6) - mean) <= 0.5);
  }
}

}  // namespace slipfit
