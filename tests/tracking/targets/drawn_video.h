// A video of balls on known paths, drawn frame by frame with motion blur and noise.
#pragma once

#include <algorithm>
#include <functional>
#include <opencv2/imgproc.hpp>
#include <utility>
#include <vector>

#include "acquisition/video/video_source.h"

namespace slipfit::testing {

using Path = std::function<cv::Point2d(double frame)>;

struct DrawnBall {
  Path path;
  double radius_px = 7.0;
  double luma = 40.0;
};

// A box with soft stripes.
struct DrawnBox {
  Path path;
  cv::Size2d size{24.0, 14.0};
  std::function<double(double frame)> angle_rad = [](double) { return 0.0; };
  std::function<double(double frame)> scale = [](double) { return 1.0; };
  double stripes = 20.0;
};

struct Drawing {
  int frames = 60;
  std::vector<DrawnBall> balls;
  std::vector<DrawnBox> boxes;
  double texture = 25.0;  // The scene's standard deviation.
  Path camera = [](double) { return cv::Point2d(); };
  std::function<void(int frame, cv::Mat& luma)> in_front = [](int, cv::Mat&) {};
};

class DrawnVideo : public VideoSource {
 public:
  static constexpr int width = 240;
  static constexpr int height = 160;

  explicit DrawnVideo(const Drawing& drawing) {
    info_.path = "drawn.mp4";
    info_.width = width;
    info_.height = height;
    cv::RNG random(1);
    cv::Mat scene(20, 30, CV_32F);
    random.fill(scene, cv::RNG::NORMAL, 160.0, drawing.texture);
    cv::resize(scene, scene, {3 * width / 2, 3 * height / 2}, 0, 0, cv::INTER_CUBIC);
    const cv::Mat chroma(height / 2, width / 2, CV_8UC1, cv::Scalar(128));
    for (int index = 0; index < drawing.frames; ++index) {
      cv::Mat luma;
      cv::getRectSubPix(scene, {width, height}, cv::Point2d(180, 120) + drawing.camera(index),
                        luma);
      for (const DrawnBall& ball : drawing.balls) draw(ball, index, luma);
      for (const DrawnBox& box : drawing.boxes) draw(box, index, luma);
      drawing.in_front(index, luma);
      cv::Mat noise(height, width, CV_32F);
      random.fill(noise, cv::RNG::NORMAL, 0.0, 3.0);
      cv::GaussianBlur(luma + noise, luma, {}, 0.6);
      luma.convertTo(luma, CV_8U);
      frames_.push_back({index, luma, chroma, chroma});
      info_.frames.push_back({.tick = index});
    }
  }

  const VideoInfo& info() const override { return info_; }

  std::unique_ptr<FrameReader> read(FrameRange range, Decoding, int) const override {
    struct Reader : FrameReader {
      const std::vector<VideoFrame>* frames = nullptr;
      FrameRange range;
      std::optional<VideoFrame> next() override {
        if (range.first > range.last || range.first >= std::ssize(*frames)) return std::nullopt;
        return (*frames)[range.first++];
      }
    };
    auto reader = std::make_unique<Reader>();
    reader->frames = &frames_;
    reader->range = range;
    return reader;
  }

 private:
  // Exposed for 0.4 of a frame, and shaded from the upper left.
  static void draw(const DrawnBall& ball, int frame, cv::Mat_<float> luma) {
    constexpr int moments = 8;
    std::vector<cv::Point2d> places;
    for (int i = 0; i < moments; ++i)
      places.push_back(ball.path(frame + 0.4 * ((i + 0.5) / moments - 0.5)));
    const cv::Point middle = ball.path(frame);
    const int reach = cvCeil(ball.radius_px + cv::norm(places.back() - places.front())) + 2;
    for (int y = std::max(middle.y - reach, 0); y < std::min(middle.y + reach, height); ++y) {
      for (int x = std::max(middle.x - reach, 0); x < std::min(middle.x + reach, width); ++x) {
        double change = 0.0;
        for (const cv::Point2d place : places) {
          const cv::Point2d way = cv::Point2d(x, y) - place;
          const double cover = std::clamp(ball.radius_px - cv::norm(way) + 0.5, 0.0, 1.0);
          change += cover * (ball.luma - 12.0 * (way.x + way.y) / ball.radius_px - luma(y, x));
        }
        luma(y, x) += static_cast<float>(change / moments);
      }
    }
  }

  static void draw(const DrawnBox& box, int frame, cv::Mat_<float> luma) {
    constexpr int moments = 6;
    const cv::Mat_<float> behind = luma.clone();
    for (int i = 0; i < moments; ++i) {
      const double time = frame + 0.4 * ((i + 0.5) / moments - 0.5);
      const cv::Point2d centre = box.path(time);
      const cv::Point2d axis(std::cos(box.angle_rad(time)), std::sin(box.angle_rad(time)));
      const cv::Size2d half = box.size * (0.5 * box.scale(time));
      const int reach = cvCeil(std::hypot(half.width, half.height)) + 2;
      const cv::Rect around =
          cv::Rect(cv::Point(centre) - cv::Point(reach, reach), cv::Size(2 * reach, 2 * reach)) &
          cv::Rect(0, 0, width, height);
      for (int y = around.y; y < around.br().y; ++y) {
        for (int x = around.x; x < around.br().x; ++x) {
          const double u = axis.dot(cv::Point2d(x, y) - centre);
          const double v = axis.cross(cv::Point2d(x, y) - centre);
          const double cover = std::clamp(half.width - std::abs(u) + 0.5, 0.0, 1.0) *
                               std::clamp(half.height - std::abs(v) + 0.5, 0.0, 1.0);
          const double own =
              60.0 + box.stripes * std::sin(5.0 * u / half.width + 2.0 * v / half.height);
          luma(y, x) += static_cast<float>(cover * (own - behind(y, x)) / moments);
        }
      }
    }
  }

  VideoInfo info_;
  std::vector<VideoFrame> frames_;
};

}  // namespace slipfit::testing
