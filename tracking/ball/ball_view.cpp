#include "tracking/ball/ball_view.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

namespace slipfit {
namespace {

// `plane` at `shrink` * (pixel - origin), for each of `pixels`, which are `step_px` apart.
cv::Mat1f resampled(const cv::Mat1b& plane, const cv::Mat2f& pixels, cv::Point2f origin,
                    float shrink, double step_px) {
  cv::Mat1b source = plane;
  // Sparse samples would skip pixels, and alias the rest.
  if (const int reach = static_cast<int>(step_px * shrink / 2 - 0.25); reach > 0) {
    std::vector<cv::Point2f> corners;
    for (const int y : {0, pixels.rows - 1}) {
      for (const int x : {0, pixels.cols - 1}) {
        corners.push_back((cv::Point2f(pixels(y, x)) - origin) * shrink);
      }
    }
    const cv::Point margin(2 + reach, 2 + reach);
    const cv::Rect bounds = cv::boundingRect(corners);
    const cv::Rect used =
        cv::Rect(bounds.tl() - margin, bounds.br() + margin) & cv::Rect({0, 0}, plane.size());
    if (std::min(used.width, used.height) >= 2) {
      source = cv::Mat1b();
      cv::blur(plane(used), source, {2 * reach + 1, 2 * reach + 1});
      origin += cv::Point2f(used.tl()) / shrink;
    }
  }
  cv::Mat1f values(pixels.size());
  for (int y = 0; y < pixels.rows; ++y) {
    const cv::Vec2f* pixel = pixels[y];
    float* value = values[y];
    for (int x = 0; x < pixels.cols; ++x) {
      value[x] =
          value_at(source, (pixel[x][0] - origin.x) * shrink, (pixel[x][1] - origin.y) * shrink);
    }
  }
  return values;
}

}  // namespace

BallView::BallView(const BallOptics& optics, int frame, Pixel centre) {
  const cv::Vec3d ray = optics.scale.ray(frame, centre);
  const cv::Vec3d travel = optics.scale.travel_direction();
  const double size_rad = optics.radius_m / optics.scale.distance_m(frame, centre);
  const cv::Vec3d along = cv::normalize(travel - ray * travel.dot(ray)) * size_rad;
  const cv::Vec3d down = ray.cross(along) * optics.handedness;
  const auto seen = [&](double a, double b) {
    const Pixel at = optics.scale.pixel(frame, ray + along * a + down * b);
    return cv::Point2d(at.x, at.y);
  };
  const cv::Point2d middle = seen(0, 0);
  const cv::Point2d ahead = seen(1, 0);
  const cv::Point2d behind = seen(-1, 0);
  const cv::Point2d below = seen(0, 1);
  const cv::Point2d above = seen(0, -1);
  terms_ = {middle,
            (ahead - behind) / 2,
            (below - above) / 2,
            (ahead + behind) / 2 - middle,
            seen(1, 1) - ahead - below + middle,
            (below + above) / 2 - middle};
  angle_rad_ = std::asin(travel.dot(ray));
}

Pixel BallView::pixel(cv::Point2d place) const {
  const cv::Point2d at = terms_[0] + (terms_[2] + terms_[5] * place.y) * place.y +
                         (terms_[1] + terms_[3] * place.x + terms_[4] * place.y) * place.x;
  return {at.x, at.y};
}

double BallView::radius_px() const { return std::sqrt(std::abs(terms_[1].cross(terms_[2]))); }

Patch sample_patch(const Clip& clip, const VideoFrame& frame, const BallView& view,
                   const PatchGrid& grid) {
  cv::Mat2f pixels(grid.size());
  for (int y = 0; y < pixels.rows; ++y) {
    cv::Vec2f* row = pixels[y];
    for (int x = 0; x < pixels.cols; ++x) {
      const Pixel at = view.pixel(grid.place(x, y));
      row[x] = {static_cast<float>(at.x - clip.view.region.x),
                static_cast<float>(at.y - clip.view.region.y)};
    }
  }
  const double step_px = view.radius_px() / grid.per_radius;
  const auto colour = [&](const cv::Mat& plane, double weight) {
    cv::Mat1f values = resampled(plane, pixels, {0.5F, 0.5F}, 0.5F, step_px);
    values.convertTo(values, CV_32F, 2 * (1 - weight), -128 * 2 * (1 - weight));
    return values;
  };
  cv::Mat1f luma = resampled(frame.luma, pixels, {}, 1.0F, step_px);
  if (!frame.coding.full_range) {
    for (float& value : luma) value = std::max(value - 16.0F, 0.0F);
  }
  return {luma, colour(frame.cr, frame.coding.red_weight),
          colour(frame.cb, frame.coding.blue_weight)};
}

}  // namespace slipfit
