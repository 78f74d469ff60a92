#include "tracking/segmentation/slide_candidates.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <set>

#include "base/statistics.h"

namespace slipfit {
namespace {

using BlobTracklet = std::deque<const TransientBlob*>;

// A least-squares parabola through points in the plane.
struct PlanarParabola {
  double origin = 0.0;
  cv::Matx32d terms;

  [[nodiscard]] cv::Point2d term(int power) const { return {terms(power, 0), terms(power, 1)}; }
  [[nodiscard]] cv::Point2d at(double time) const {
    return term(0) + (time - origin) * (term(1) + (time - origin) * term(2));
  }
};

template <typename Abscissa>
PlanarParabola parabola_through(const BlobTracklet& blobs, Abscissa abscissa_of) {
  const double origin = abscissa_of(*blobs[blobs.size() / 2]);
  cv::Matx33d normal;
  cv::Matx32d sums;
  for (const TransientBlob* blob : blobs) {
    const double t = abscissa_of(*blob) - origin;
    const cv::Vec3d powers(1.0, t, t * t);
    normal += powers * powers.t();
    sums += powers * cv::Matx12d(blob->centre.x, blob->centre.y);
  }
  if (blobs.size() < 4) normal(2, 2) *= 1e6;  // Too few to tell a curve from noise.
  return {origin, normal.solve(sums, cv::DECOMP_LU)};
}

PlanarParabola motion_of(const BlobTracklet& blobs) {
  return parabola_through(blobs, [](const TransientBlob& blob) { return blob.time; });
}

bool has_like_area(double one, double other) { return one < 2.5 * other && other < 2.5 * one; }

template <typename Value>
double median_over(const BlobTracklet& blobs, Value value_of) {
  std::vector<double> values;
  for (const TransientBlob* blob : blobs) values.push_back(value_of(*blob));
  return median_of(values);
}

// Adds the blobs that continue its motion, from sample `from` on in steps of `way`.
void extend(BlobTracklet& tracklet, const BlobSeries& series, int from, int way) {
  constexpr int kMaxGap = 3;
  constexpr std::size_t kMaxBlobs = 80;  // A longer one is found at the next time scale.
  int gap = 0;
  for (int i = from; i >= 0 && i < std::ssize(series.samples); i += way) {
    if (gap++ > kMaxGap || tracklet.size() == kMaxBlobs) return;
    if (series.samples[i].empty()) continue;
    const PlanarParabola motion = motion_of(tracklet);
    const double time = series.samples[i].front().time;
    const double area = median_over(tracklet, [](const TransientBlob& blob) { return blob.area; });
    const double step_px = cv::norm(motion.at(time) - motion.at(time - series.stride));
    double nearest_px = 0.4 * std::sqrt(area) + (tracklet.size() < 4 ? 0.6 : 0.35) * step_px;
    const TransientBlob* nearest = nullptr;
    for (const TransientBlob& blob : series.samples[i]) {
      const double distance_px = cv::norm(blob.centre - motion.at(time));
      if (distance_px >= nearest_px || !has_like_area(blob.area, area)) continue;
      nearest_px = distance_px;
      nearest = &blob;
    }
    if (nearest == nullptr) continue;
    tracklet.insert(way > 0 ? tracklet.end() : tracklet.begin(), nearest);
    gap = 0;
  }
}

// Of a uniform bar with this covariance.
double extent_along(const cv::Matx22d& covariance, cv::Point2d way) {
  return std::sqrt(12.0 * way.dot(covariance * way));
}

// Its line and its timing. Empty if it is too short or not straight.
std::optional<SlideCandidate> straight_motion(const BlobTracklet& blobs, double min_travel_px,
                                              const SlideOptions& options) {
  const auto farthest_from = [&](cv::Point2d point) {
    return std::ranges::max(blobs, {}, [&](auto* blob) { return cv::norm(blob->centre - point); })
        ->centre;
  };
  const cv::Point2d one_end = farthest_from(blobs.front()->centre);
  const cv::Point2d chord = farthest_from(one_end) - one_end;
  SlideCandidate slide{.first_time = blobs.front()->time,
                       .last_time = blobs.back()->time,
                       .middle = one_end + 0.5 * chord,
                       .travel_px = cv::norm(chord)};
  if (slide.travel_px < min_travel_px) return std::nullopt;
  const PlanarParabola motion = motion_of(blobs);
  slide.direction = chord * (motion.term(2).dot(chord) < 0.0 ? -1.0 : 1.0) / slide.travel_px;
  const PlanarParabola path = parabola_through(
      blobs, [&](const TransientBlob& blob) { return slide.direction.dot(blob.centre); });
  if (0.25 * cv::norm(path.term(2)) * slide.travel_px > options.max_bow) return std::nullopt;
  slide.direction = path.term(1) / cv::norm(path.term(1));
  const double half_acceleration = motion.term(2).dot(slide.direction);
  constexpr double kMinSpeedChange = 0.15;  // Of the mean speed.
  if (2.0 * half_acceleration * std::pow(slide.duration(), 2.0) >
      kMinSpeedChange * slide.travel_px) {
    slide.rest_time = motion.origin - 0.5 * motion.term(1).dot(slide.direction) / half_acceleration;
  }
  return slide;
}

// Grows with what shows a free body: a long path, many blobs, and a strong one; and falls with what
// speaks against it: scatter about the parabola, a shadow's colour, and speeding up uphill.
double slide_score(const SlideCandidate& slide, const BlobTracklet& free) {
  constexpr double kAmpleBlobs = 10.0;
  constexpr double kUsualScatter = 0.01;  // Of the travel.
  const PlanarParabola motion = motion_of(free);
  const double scatter = median_over(free, [&](const TransientBlob& blob) {
    return cv::norm(blob.centre - motion.at(blob.time)) / slide.travel_px;
  });
  const double strength = median_over(free, [](const TransientBlob& blob) {
    return std::sqrt(blob.contrast * std::sqrt(blob.area)) * (blob.may_be_shadow ? 0.4 : 1.0);
  });
  const bool climbs = slide.speeds_up() && slide.direction.y < -0.1;
  return slide.travel_px * strength *
         std::min(static_cast<double>(free.size()) / kAmpleBlobs, 1.0) * (climbs ? 0.2 : 1.0) /
         (1.0 + std::pow(scatter / kUsualScatter, 2.0));
}

std::optional<SlideCandidate> candidate_of(const BlobTracklet& blobs, double min_travel_px,
                                           const SlideOptions& options) {
  constexpr std::size_t kMinBlobs = 6;
  constexpr std::size_t kMinFreeBlobs = 4;
  if (blobs.size() < kMinBlobs) return std::nullopt;
  std::optional<SlideCandidate> slide = straight_motion(blobs, min_travel_px, options);
  if (!slide) return std::nullopt;
  const cv::Point2d along = slide->direction;
  const cv::Point2d across(-along.y, along.x);
  const auto length_of = [&](const TransientBlob& blob) {
    return extent_along(blob.covariance, along);
  };
  const auto width_of = [&](const TransientBlob& blob) {
    return extent_along(blob.covariance, across);
  };
  BlobTracklet free = blobs;
  std::erase_if(free, [&](const TransientBlob* blob) {
    return extent_along(blob->joined_covariance, across) >
           options.carrier_width_ratio * width_of(*blob);
  });
  if (free.size() < std::max(kMinFreeBlobs, blobs.size() / 3)) return std::nullopt;
  slide->length_px = median_over(free, length_of);
  slide->width_px = median_over(free, width_of);
  if (slide->travel_px < std::max(slide->length_px, 1.5 * slide->width_px)) return std::nullopt;
  const PlanarParabola motion = motion_of(blobs);
  slide->clearest = *std::ranges::min(free, {}, [&](const TransientBlob* blob) {
    return std::abs(length_of(*blob) - slide->length_px) +
           std::abs(width_of(*blob) - slide->width_px) +
           cv::norm(blob->centre - motion.at(blob->time)) +
           slide->length_px * cv::norm(blob->centre - slide->middle) / slide->travel_px;
  });
  slide->score = slide_score(*slide, free);
  return slide;
}

void add_candidates(const BlobSeries& series, double min_travel_px, const SlideOptions& options,
                    std::vector<SlideCandidate>& candidates) {
  std::set<std::pair<const TransientBlob*, const TransientBlob*>> linked;
  for (int i = 0; i + 1 < std::ssize(series.samples); ++i) {
    for (const TransientBlob& first : series.samples[i]) {
      for (const TransientBlob& second : series.samples[i + 1]) {
        // Slower than this, it is better seen at the next time scale.
        const double min_step_px = 0.08 * std::sqrt(first.area);
        if (linked.contains({&first, &second}) || !has_like_area(first.area, second.area) ||
            cv::norm(second.centre - first.centre) < min_step_px) {
          continue;
        }
        BlobTracklet tracklet = {&first, &second};
        extend(tracklet, series, i + 2, 1);
        extend(tracklet, series, i - 1, -1);
        std::optional<SlideCandidate> slide = candidate_of(tracklet, min_travel_px, options);
        if (!slide) continue;
        slide->stride = series.stride;
        candidates.push_back(*slide);
        for (std::size_t k = 1; k < tracklet.size(); ++k)
          linked.emplace(tracklet[k - 1], tracklet[k]);
      }
    }
  }
}

}  // namespace

std::vector<SlideCandidate> slide_candidates(const std::vector<BlobSeries>& blobs,
                                             double picture_side_px, const SlideOptions& options) {
  std::vector<SlideCandidate> candidates;
  for (const BlobSeries& series : blobs) {
    add_candidates(series, options.min_travel * picture_side_px, options, candidates);
  }
  std::ranges::stable_sort(candidates, std::greater{}, &SlideCandidate::score);
  return candidates;
}

}  // namespace slipfit
