#include "tracking/mirror_ball/locate_ball.h"

#include <algorithm>
#include <cmath>

#include "tracking/image/travel_line.h"
#include "tracking/mirror_ball/ball_patches.h"
#include "tracking/mirror_ball/outline.h"

namespace slipfit {
namespace {

struct Seed {
  std::size_t index = 0;  // Among the clip's frames.
  Pixel centre;
};

std::vector<Seed> seeds_in(const Clip& clip, const RoughPath& path) {
  std::vector<Seed> seeds;
  for (const PathPoint& detection : path.points) {
    const auto frame = std::ranges::find(clip.frames, detection.frame, &VideoFrame::index);
    if (frame == clip.frames.end() || frame->damaged) continue;
    seeds.push_back({static_cast<std::size_t>(frame - clip.frames.begin()), detection.centre});
  }
  return seeds;
}

// The share of the detections that `track` passes through.
double agreement(const RoughTrack& track, const std::vector<Seed>& seeds, double radius_px) {
  const auto agrees = [&](const Seed& seed) {
    return track[seed.index] &&
           cv::norm(to_point(*track[seed.index]) - to_point(seed.centre)) < 1.2 * radius_px;
  };
  return static_cast<double>(std::ranges::count_if(seeds, agrees)) /
         static_cast<double>(seeds.size());
}

// From the followed point to the ball's centre, in radii.
OutlineMatch offset_to_centre(const Clip& clip, const BallOptics& optics, const RoughTrack& track,
                              std::optional<Pixel> at_rest) {
  constexpr PatchGrid kWideGrid{24, 58, 46};
  std::vector<BallPatch> patches = plan_patches(clip, optics, track);
  // While the ball is sharp, and moving enough to smear out the wood's grain behind it.
  PatchGroup group = patches_between(patches, 0.3, 4.0);
  for (const BallPatch* member : group) {
    BallPatch& patch = patches[member - patches.data()];
    patch.image = sample_patch(clip, clip.frames[patch.index], patch.view, kWideGrid);
  }
  const ColourPlanes mean = average_of(group, kWideGrid, MirrorFlow(kWideGrid), {});
  if (at_rest && patches.front().travel < 0.1) {
    const BallView& view = patches.front().view;
    const cv::Point2d middle = to_point(view.pixel({}));
    const auto part_along = [&](cv::Point2d axis) {
      const cv::Point2d step = to_point(view.pixel(axis)) - middle;
      return (to_point(*at_rest) - middle).dot(step) / step.dot(step);
    };
    return search_outline(mean, kWideGrid, {part_along({1, 0}), part_along({0, 1})}, 0.2);
  }
  return search_outline(mean, kWideGrid, {}, 0.7);
}

}  // namespace

double handedness_of(const LineScale& scale, const RoughPath& path) {
  const PathPoint& detection = path.points[path.points.size() / 2];
  const cv::Vec3d ray = scale.ray(detection.frame, detection.centre);
  const Pixel beside =
      scale.pixel(detection.frame, ray + 0.01 * ray.cross(scale.travel_direction()));
  const bool has_rod = path.upward.x != 0.0 || path.upward.y != 0.0;
  const cv::Point2d up = has_rod ? to_point(path.upward) : cv::Point2d(0, -1);
  return up.dot(to_point(beside) - to_point(detection.centre)) < 0 ? 1.0 : -1.0;
}

std::optional<LocatedBall> locate_ball(const Clip& clip, const BallOptics& optics,
                                       const RoughPath& path, std::optional<Pixel> at_rest) {
  constexpr double kGoodAgreement = 0.8;
  constexpr double kMinAgreement = 0.4;
  constexpr double kWellCentred = 0.3;
  const std::vector<Seed> seeds = seeds_in(clip, path);
  if (seeds.empty()) return std::nullopt;
  Seed seed;
  RoughTrack track;
  double best = kMinAgreement;
  // First where the ball is past the finger and not yet blurred.
  for (const double travel : {1.5, 4.0, 0.5, 8.0}) {
    const Seed trial = std::ranges::min(seeds, {}, [&](const Seed& other) {
      const double gone_px = cv::norm(to_point(other.centre) - to_point(seeds.front().centre));
      return std::abs(gone_px / path.radius_px - travel);
    });
    RoughTrack followed = follow_ball(clip, optics, trial.index, trial.centre);
    if (const double share = agreement(followed, seeds, path.radius_px); share > best) {
      best = share;
      seed = trial;
      track = std::move(followed);
    }
    if (best > kGoodAgreement) break;
  }
  if (track.empty()) return std::nullopt;

  const auto centred = [&](std::size_t index, Pixel followed, cv::Point2d offset) {
    return BallView(optics, clip.frames[index].index, followed).pixel(offset);
  };
  OutlineMatch offset = offset_to_centre(clip, optics, track, at_rest);
  if (cv::norm(offset.centre) > kWellCentred) {  // Then the nut or a shadow has had too much say.
    track = follow_ball(clip, optics, seed.index, centred(seed.index, seed.centre, offset.centre));
    offset = offset_to_centre(clip, optics, track, at_rest);
  }
  for (std::size_t i = 0; i < track.size(); ++i) {
    if (track[i]) track[i] = centred(i, *track[i], offset.centre);
  }
  return LocatedBall{std::move(track), offset.score};
}

}  // namespace slipfit
