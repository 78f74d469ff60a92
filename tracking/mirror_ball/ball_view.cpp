#include "tracking/mirror_ball/ball_view.h"

#include <cmath>
#include <cstring>
#include <opencv2/imgproc.hpp>

namespace slipfit {
namespace {

// Where a grid's samples lie in a frame, in the pixels of its luma.
struct SamplePlaces {
  cv::Mat1f x, y;
  cv::Rect2f bounds;
  double step_px = 0.0;
};

SamplePlaces places_of(const BallView& view, const PatchGrid& grid, const Region& region) {
  SamplePlaces places{cv::Mat1f(grid.size()), cv::Mat1f(grid.size())};
  const auto seen = [&](double a, double b) {
    const Pixel at = view.pixel({a, b});
    return cv::Point2d(at.x - region.x, at.y - region.y);
  };
  const double half_width = static_cast<double>(grid.half_width) / grid.per_radius;
  for (int row = 0; row < places.x.rows; ++row) {
    // Along a row the view is a parabola, so three points give all the others.
    const double b = grid.place(0, row).y;
    const cv::Point2d middle = seen(0, b);
    const cv::Point2d ahead = seen(half_width, b) - middle;
    const cv::Point2d behind = seen(-half_width, b) - middle;
    const cv::Point2f start = middle;
    const cv::Point2f slope = (ahead - behind) / (2.0 * grid.half_width);
    const cv::Point2f bend = (ahead + behind) / (2.0 * grid.half_width * grid.half_width);
    float* x = places.x[row] + grid.half_width;
    float* y = places.y[row] + grid.half_width;
    for (int i = -grid.half_width, last = grid.half_width; i <= last; ++i) {
      const auto along = static_cast<float>(i);
      x[i] = start.x + (slope.x + bend.x * along) * along;
      y[i] = start.y + (slope.y + bend.y * along) * along;
    }
    const cv::Rect2f ends(cv::Point2f(middle + behind), cv::Point2f(middle + ahead));
    const cv::Rect2f row_bounds = ends + cv::Size2f(1, 1);
    places.bounds = row == 0 ? row_bounds : places.bounds | row_bounds;
  }
  places.step_px = view.radius_px() / grid.per_radius;
  return places;
}

// gain * (`plane` - zero) at each of `places`, bilinearly. `plane` is `shrink` times smaller than
// the luma.
cv::Mat1f resampled(const cv::Mat1b& plane, const SamplePlaces& places, int shrink, float zero,
                    float gain) {
  const float scale = 1.0F / static_cast<float>(shrink);
  cv::Point2f origin = cv::Point2f(0.5F, 0.5F) * (1 - scale);
  cv::Mat1b source = plane;
  // Sparse samples would skip pixels, and alias the rest.
  if (const int reach = static_cast<int>(places.step_px * scale / 2 - 0.25); reach > 0) {
    const cv::Point margin(2, 2);
    const cv::Rect used = cv::Rect(cv::Point(places.bounds.tl() * scale) - margin,
                                   cv::Point(places.bounds.br() * scale) + margin) &
                          cv::Rect({0, 0}, plane.size());
    if (std::min(used.width, used.height) >= 2) {
      source = cv::Mat1b();
      cv::blur(plane(used), source, {2 * reach + 1, 2 * reach + 1});
      origin += cv::Point2f(used.tl());
    }
  }

  // As value_at(), but in three loops, of which the compiler can vectorise the first and the last.
  constexpr int kBatch = 64;
  const float last_x = static_cast<float>(source.cols) - kJustOverOne;
  const float last_y = static_cast<float>(source.rows) - kJustOverOne;
  const auto stride = static_cast<int>(source.step[0]);
  cv::Mat1f values(places.x.size());
  for (int first = 0; first < static_cast<int>(values.total()); first += kBatch) {
    const int count = std::min(kBatch, static_cast<int>(values.total()) - first);
    const float* xs = places.x[0] + first;
    const float* ys = places.y[0] + first;
    float right[kBatch], down[kBatch];
    int offsets[kBatch];
    for (int i = 0; i < count; ++i) {
      const float x = std::min(std::max(xs[i] * scale - origin.x, 0.0F), last_x);
      const float y = std::min(std::max(ys[i] * scale - origin.y, 0.0F), last_y);
      right[i] = x - static_cast<float>(static_cast<int>(x));
      down[i] = y - static_cast<float>(static_cast<int>(y));
      offsets[i] = static_cast<int>(y) * stride + static_cast<int>(x);
    }
    uchar upper[kBatch][2], lower[kBatch][2];
    for (int i = 0; i < count; ++i) {
      std::memcpy(upper[i], source.data + offsets[i], 2);
      std::memcpy(lower[i], source.data + offsets[i] + stride, 2);
    }
    float* out = values[0] + first;
    for (int i = 0; i < count; ++i) {
      const float top = upper[i][0] + right[i] * static_cast<float>(upper[i][1] - upper[i][0]);
      const float bottom = lower[i][0] + right[i] * static_cast<float>(lower[i][1] - lower[i][0]);
      out[i] = gain * (top + down[i] * (bottom - top) - zero);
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

ColourPlanes sample_patch(const Clip& clip, const VideoFrame& frame, const BallView& view,
                          const PatchGrid& grid, std::size_t planes) {
  const SamplePlaces places = places_of(view, grid, clip.view.region);
  const auto colour = [&](const cv::Mat& plane, double weight) {
    return resampled(plane, places, 2, 128.0F, static_cast<float>(2 * (1 - weight)));
  };
  ColourPlanes image{
      resampled(frame.luma, places, 1, frame.coding.full_range ? 0.0F : 16.0F, 1.0F)};
  cv::max(image[0], 0.0, static_cast<cv::Mat&>(image[0]));
  if (planes > 1) image[1] = colour(frame.cr, frame.coding.red_weight);
  if (planes > 2) image[2] = colour(frame.cb, frame.coding.blue_weight);
  return image;
}

}  // namespace slipfit
