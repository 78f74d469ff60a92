#include "tracking/scene/near_face.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <optional>
#include <vector>

#include "tracking/image/robust.h"
#include "tracking/image/travel_line.h"

namespace slipfit {
namespace {

constexpr int kFaceSamples = 32;    // To the geometric mean of the sides of the face's middle.
constexpr int kFaceReachAlong = 8;  // Of the search, in samples.
constexpr int kFaceReachAcross = 2;

struct FaceView {
  double along_m = 0.0;
  cv::Mat texture;
};

// The face's plane about `along_m`, band-passed against noise and shading.
cv::Mat face_texture(const Clip& clip, const VideoFrame& frame, const LineScale& scale,
                     double along_m, cv::Size size, double step_m) {
  cv::Mat2f pixels(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Pixel pixel =
          scale.on_face(frame.index, along_m + (x - (size.width - 1) / 2.0) * step_m,
                        ((size.height - 1) / 2.0 - y) * step_m);
      pixels(y, x) = cv::Point2f(to_point(pixel) - corner_of(clip.view));
    }
  }
  cv::Mat fine;
  cv::Mat shading;
  cv::remap(frame.luma, fine, pixels, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  fine.convertTo(fine, CV_32F);
  cv::GaussianBlur(fine, shading, {}, 4.0);
  cv::GaussianBlur(fine, fine, {}, 1.0);
  return fine - shading;
}

// In samples along the line, by normalised cross-correlation.
std::optional<double> face_shift(const cv::Mat& texture, const cv::Mat& middle) {
  constexpr double kMinCorrelation = 0.6;
  cv::Mat1f scores;
  cv::matchTemplate(texture, middle, scores, cv::TM_CCOEFF_NORMED);
  double best = 0.0;
  cv::Point at;
  cv::minMaxLoc(scores, nullptr, &best, nullptr, &at);
  if (best < kMinCorrelation || at.x == 0 || at.x + 1 == scores.cols) return std::nullopt;
  return at.x - kFaceReachAlong + vertex_of(scores(at.y, at.x - 1), best, scores(at.y, at.x + 1));
}

// The least-squares slope of y over x.
Uncertain slope_through(const std::vector<cv::Point2d>& points) {
  const auto count = static_cast<double>(points.size());
  cv::Point2d mean;
  for (const cv::Point2d& point : points) mean += point / count;
  cv::Matx22d moments;
  for (const cv::Point2d& point : points)
    moments += cv::Vec2d(point - mean) * cv::Vec2d(point - mean).t();
  const double slope = moments(0, 1) / moments(0, 0);
  return {slope, std::sqrt((moments(1, 1) / moments(0, 0) - slope * slope) / (count - 2.0))};
}

}  // namespace

Uncertain near_face_parallax(const Clip& clip, const RoughPath& path, const Target& body,
                             const LineScale& scale) {
  constexpr double kMiddleLength = 0.65;  // Of the body's; its ends and its top stay outside.
  constexpr double kMiddleHeight = 0.5;
  constexpr std::size_t kMinViews = 6;
  constexpr double kCaution = 2.0;  // The views' errors vary smoothly, and so average out less.
  const PathPoint& start = path.points.front();
  const double distance_m = scale.distance_m(start.frame, start.centre);
  const double m_per_px = distance_m / scale.focal_px();
  const double height_m = std::min(body.width_px, body.height_px) * m_per_px;
  // The point lies between the face and the middle of a body that is about as thick as high.
  const Uncertain prior{0.25 * height_m / distance_m, 0.25 * height_m / distance_m};

  const cv::Size2d middle_m(kMiddleLength * std::max(body.width_px, body.height_px) * m_per_px,
                            kMiddleHeight * height_m);
  const double step_m = std::max(std::sqrt(middle_m.area()) / kFaceSamples, m_per_px);
  const cv::Rect middle(kFaceReachAlong, kFaceReachAcross, cvCeil(middle_m.width / step_m),
                        cvCeil(middle_m.height / step_m));
  const cv::Size size(middle.br() + middle.tl());
  std::vector<FaceView> views;
  for (const VideoFrame& frame : clip.frames) {
    const auto point = std::ranges::find(path.points, frame.index, &PathPoint::frame);
    if (point == path.points.end()) continue;
    const double along_m = scale.along_m(frame.index, point->centre);
    views.push_back({along_m, face_texture(clip, frame, scale, along_m, size, step_m)});
  }
  if (views.size() < kMinViews) return prior;
  const double halfway_m = (views.front().along_m + views.back().along_m) / 2.0;
  const FaceView& reference = *std::ranges::min_element(
      views, {}, [&](const FaceView& view) { return std::abs(view.along_m - halfway_m); });
  std::vector<cv::Point2d> shifts_m;
  for (const FaceView& view : views) {
    const std::optional<double> shift = face_shift(view.texture, reference.texture(middle));
    if (shift) shifts_m.emplace_back(view.along_m, *shift * step_m);
  }
  if (shifts_m.size() < kMinViews) return prior;
  const Uncertain seen = slope_through(shifts_m);
  if (!std::isfinite(seen.u)) return prior;
  const double weight = 1.0 / (1.0 + std::pow(kCaution * seen.u / prior.u, 2));
  return {std::lerp(prior.value, seen.value, weight), prior.u * std::sqrt(1.0 - weight)};
}

}  // namespace slipfit
