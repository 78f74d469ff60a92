#include "tracking/targets/body_template.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "tracking/image/colour_picture.h"

namespace slipfit {
namespace {

cv::Point2d rotated(cv::Point2d way, double angle_rad) {
  const double cosine = std::cos(angle_rad);
  const double sine = std::sin(angle_rad);
  return {cosine * way.x - sine * way.y, sine * way.x + cosine * way.y};
}

ColourImage smoothed_colours(const cv::Mat& picture, double sigma_px) {
  constexpr float kGrey = 128.0F;
  ColourImage colours(picture.size());
  for (int y = 0; y < picture.rows; ++y) {
    const auto* from = picture.ptr<cv::Vec3b>(y);
    cv::Vec3f* to = colours[y];
    for (int x = 0; x < picture.cols; ++x) {
      to[x] = {static_cast<float>(from[x][0]), kChromaWeight * (from[x][1] - kGrey),
               kChromaWeight * (from[x][2] - kGrey)};
    }
  }
  const int side = 2 * cvRound(2.0 * sigma_px) + 1;
  if (side > 1) cv::GaussianBlur(colours, colours, {side, side}, sigma_px);
  return colours;
}

inline cv::Vec3f bilinear(const cv::Vec3f* top, int stride, float right, float down) {
  cv::Vec3f value;
  for (int c = 0; c < 3; ++c) {
    const float upper = top[0][c] + right * (top[1][c] - top[0][c]);
    const float lower = top[stride][c] + right * (top[stride + 1][c] - top[stride][c]);
    value[c] = upper + down * (lower - upper);
  }
  return value;
}

}  // namespace

cv::Point2d BodyPose::to_frame(cv::Point2d in_template) const {
  return centre + scale * rotated(in_template, angle_rad);
}

cv::Point2d BodyPose::to_template(cv::Point2d in_frame) const {
  return rotated(in_frame - centre, -angle_rad) / scale;
}

LayeredView LayeredView::of(const cv::Mat& picture, const cv::Mat& background, cv::Point origin,
                            double scale) {
  const double sigma_px = 0.7 * scale;  // Against noise, and the bias of bilinear interpolation.
  return {smoothed_colours(picture, sigma_px), smoothed_colours(background, sigma_px), origin};
}

RectifiedPatch rectified(const LayeredView& view, const BodyPose& pose, cv::Size size) {
  RectifiedPatch patch{ColourImage::zeros(size), ColourImage::zeros(size),
                       cv::Mat_<uchar>::zeros(size)};
  const cv::Point2f step = pose.to_frame({1.0, 0.0}) - pose.centre;
  const cv::Rect2f inside(0.0F, 0.0F, view.image.cols - 1.0F, view.image.rows - 1.0F);
  for (int y = 0; y < size.height; ++y) {
    const cv::Point2f start =
        pose.to_frame({-0.5 * (size.width - 1), y - 0.5 * (size.height - 1)}) -
        cv::Point2d(view.origin);
    for (int x = 0; x < size.width; ++x) {
      const cv::Point2f at = start + x * step;
      if (!inside.contains(at)) continue;
      const int column = static_cast<int>(at.x);
      const int row = static_cast<int>(at.y);
      const int stride = view.image.cols;
      patch.image(y, x) = bilinear(&view.image(row, column), stride, at.x - column, at.y - row);
      patch.background(y, x) =
          bilinear(&view.background(row, column), stride, at.x - column, at.y - row);
      patch.seen(y, x) = 1;
    }
  }
  return patch;
}

cv::Size template_size(cv::Size box) {
  const int margin = 4 + cvRound(0.08 * std::sqrt(box.area()));
  return box + cv::Size(2 * margin, 2 * margin);
}

BodyTemplate cut_template(const RectifiedPatch& patch, cv::Size box) {
  constexpr float kNoise = 5.0F;  // The colour distance that noise and compression reach.
  const cv::Size size = patch.image.size();
  BodyTemplate body{.box = {cv::Point(size - box) / 2, box}};
  const ColourImage change = patch.image - patch.background;
  cv::Mat_<float> squared;
  cv::transform(change.mul(change), squared, cv::Matx13f::ones());
  body.contrast = std::max(std::sqrt(static_cast<float>(cv::mean(squared(body.box))[0])), kNoise);
  const float threshold = std::pow(std::max(0.3F * body.contrast, kNoise), 4.0F);
  cv::divide(threshold, squared.mul(squared) + threshold, body.transparency);
  // Spots where the body happens to have the background's colour are no holes.
  cv::morphologyEx(body.transparency, body.transparency, cv::MORPH_OPEN, cv::Mat());
  body.colour.create(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      body.colour(y, x) = patch.image(y, x) - body.transparency(y, x) * patch.background(y, x);
    }
  }
  body.variance = cv::Mat_<float>(size, body.contrast * body.contrast / 16.0F);
  return body;
}

BodyTemplate motion_blurred(const BodyTemplate& body, cv::Point2d streak) {
  const int half = cvCeil(0.5 * std::max(std::abs(streak.x), std::abs(streak.y))) + 1;
  const int moments = 2 * half;
  cv::Mat_<float> kernel = cv::Mat_<float>::zeros(2 * half + 1, 2 * half + 1);
  for (int i = 0; i < moments; ++i) {
    const cv::Point2d at = cv::Point2d(half, half) + streak * ((i + 0.5) / moments - 0.5);
    for (const int y : {cvFloor(at.y), cvFloor(at.y) + 1}) {
      for (const int x : {cvFloor(at.x), cvFloor(at.x) + 1}) {
        kernel(y, x) +=
            static_cast<float>((1 - std::abs(at.x - x)) * (1 - std::abs(at.y - y)) / moments);
      }
    }
  }
  BodyTemplate blurred{.variance = body.variance, .box = body.box, .contrast = body.contrast};
  cv::filter2D(body.colour, blurred.colour, -1, kernel, {-1, -1}, 0.0, cv::BORDER_REPLICATE);
  cv::filter2D(body.transparency, blurred.transparency, -1, kernel, {-1, -1}, 0.0,
               cv::BORDER_REPLICATE);
  return blurred;
}

}  // namespace slipfit
