#include "tracking/ball/align_shots.h"

#include <algorithm>
#include <cmath>

#include "acquisition/parallel.h"
#include "tracking/ball/ball_parts.h"
#include "tracking/ball/robust.h"

namespace slipfit {
namespace {

constexpr double kUsualExposure = 0.75;

// A pattern, and how a shot is brought to look like it.
struct Aligner {
  const MirrorFlow& flow;
  Blur blur;
  std::size_t planes = 0;
  Pattern pattern;

  Aligner(const Stretch& stretch, const MirrorFlow& mirror_flow, const Blur& common_blur,
          const PatternLayout& layout)
      : flow(mirror_flow),
        blur(common_blur),
        planes(layout.planes),
        pattern(average_of(stretch, kShotGrid, flow, blur, planes), kShotGrid, layout) {}

  // `reach` is how far along the travel the shot's centre may be wrong.
  Alignment align(const Shot& shot, double reach) const {
    constexpr double kStride = 0.1;  // Less than a highlight is wide.
    const Patch patch = blurred(shot, blur, planes);
    cv::Point2d start = shot.centre;
    double best = -1.0;
    const int strides = static_cast<int>(reach / kStride);
    for (int i = -strides; strides > 0 && i <= strides; ++i) {
      const cv::Point2d trial = shot.centre + cv::Point2d(i * kStride, 0);
      const double match = pattern.match(patch, flow, shot.view.angle_rad(), trial);
      if (match > best) {
        best = match;
        start = trial;
      }
    }
    return pattern.align(patch, flow, shot.view.angle_rad(), start);
  }
};

std::vector<Alignment> align_all(std::vector<Shot>& shots, const Aligner& aligner, double reach) {
  std::vector<Alignment> alignments(shots.size());
  parallel_for(shots.size(),
               [&](std::size_t i) { alignments[i] = aligner.align(shots[i], reach); });
  for (std::size_t i = 0; i < shots.size(); ++i) {
    shots[i].centre = alignments[i].shift;
    shots[i].sigma = alignments[i].sigma;
  }
  update_motion(shots);
  return alignments;
}

// Drops the shots that match far worse than is usual, or have left the line of the others.
void drop_misfits(std::vector<Shot>& shots, const std::vector<Alignment>& alignments) {
  constexpr double kFurthestAlong = 0.55;  // Beyond this the patch no longer holds the ball.
  constexpr double kFurthestAcross = 0.3;
  std::vector<double> misses;
  for (const Alignment& alignment : alignments) misses.push_back(1 - alignment.match);
  const double worst_miss = std::min(0.12 + 6 * median_of(misses), 0.6);
  std::vector<Shot> kept;
  for (std::size_t i = 0; i < shots.size(); ++i) {
    const cv::Point2d centre = shots[i].centre;
    if (misses[i] < worst_miss && std::abs(centre.x) < kFurthestAlong &&
        std::abs(centre.y) < kFurthestAcross) {
      kept.push_back(std::move(shots[i]));
    }
  }
  shots = std::move(kept);
  update_motion(shots);
}

Alignable what_to_align(const Patch& mean) {
  // Chrome gives 10 to 70, a satin finish about 10 and a dull one about 1.
  constexpr double kLeastFacePerRim = 2.0;
  constexpr double kLeastColourShare = 0.1;
  const Pattern face(mean, kShotGrid, face_layout());
  const Pattern rim(mean, kShotGrid, rim_layout());
  if (face.sharpness() > kLeastFacePerRim * rim.sharpness()) return Alignable::mirror_image;
  return rim.sharpness(1) > kLeastColourShare * rim.sharpness() ? Alignable::colour_outline
                                                                : Alignable::grey_outline;
}

double top_speed(std::span<const Shot> shots) {
  return std::ranges::max(shots, {}, &Shot::speed).speed;
}

// The one at which slow shots, smeared, look most like the fastest.
double estimate_exposure(std::span<const Shot> shots, const MirrorFlow& flow,
                         const PatternLayout& layout) {
  const double travel = whole_travel(shots);
  const auto some = [&](double from, double to) {
    const Stretch all = stretch_of(shots, from * travel, to * travel);
    return Stretch{all.front(), all[all.size() / 2], all.back()};
  };
  const Stretch slow = some(0.02, 0.08);
  const Stretch fast = some(0.7, 0.9);
  const double speed = fast[1]->speed;
  const Pattern sharp_as_seen(average_of(fast, kShotGrid, flow, {0.0, 0.0, 0.8}, layout.planes),
                              kShotGrid, layout);
  const MirrorFlow still(kShotGrid);
  double best = kUsualExposure;
  double best_match = 0.0;
  for (const double exposure : {0.15, 0.4, 0.65, 0.9}) {
    const Patch smeared = average_of(slow, kShotGrid, flow, {exposure, speed, 0.8}, layout.planes);
    if (const double match = sharp_as_seen.align(smeared, still, 0.0, {}).match;
        match > best_match) {
      best_match = match;
      best = exposure;
    }
  }
  return best;
}

}  // namespace

BallLook align_shots(std::vector<Shot>& shots) {
  constexpr double kClearOfFinger = 0.5;  // The travel, in radii, by which it has let go.
  const double travel = whole_travel(shots);
  const MirrorFlow flow(kShotGrid, Mirrored::room, shots.front().view.angle_rad(),
                        shots.back().view.angle_rad());
  const double smoothing = 0.8;
  const auto blur_for = [&](double exposure) {
    return Blur{exposure, std::min(top_speed(shots), 0.3 / exposure), smoothing};
  };

  const Stretch early = stretch_of(shots, kClearOfFinger, std::max(0.2 * travel, 1.5));
  BallLook look{what_to_align(average_of(early, kShotGrid, flow, blur_for(kUsualExposure)))};
  const PatternLayout layout =
      look.aligned_by == Alignable::mirror_image ? face_layout() : ring_layout();
  drop_misfits(shots,
               align_all(shots, Aligner(early, flow, blur_for(kUsualExposure), layout), 0.31));
  if (shots.size() < 2) return look;

  look.exposure = estimate_exposure(shots, flow, layout);
  const Stretch whole = stretch_of(shots, kClearOfFinger, 0.8 * travel);
  if (1)
    drop_misfits(shots,
                 align_all(shots, Aligner(whole, flow, blur_for(look.exposure), layout), 0.0));
  return look;
}

}  // namespace slipfit
