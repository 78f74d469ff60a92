#include "tracking/ball/travel_check.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "tracking/ball/ball_parts.h"

namespace slipfit {
namespace {

// What each cue is off by on rendered recordings, in radii between the two averages.
constexpr double kGrooveError = 0.004;
constexpr double kRimError = 0.02;
// Neighbouring samples share their errors, so a fit's own sigma is too small by about this factor.
constexpr double kSigmaFactor = 3.0;

struct Averages {
  Patch early;
  Patch late;
  double apart = 0.0;  // In radii, square to the view.

  Patch mean() const {
    return {(early[0] + late[0]) / 2, (early[1] + late[1]) / 2, (early[2] + late[2]) / 2};
  }
};

Stretching stretching_of(const Averages& averages, const PatternLayout& layout, double error) {
  const Pattern pattern(averages.mean(), kShotGrid, layout);
  const MirrorFlow still(kShotGrid);
  const Alignment early = pattern.align(averages.early, still, 0.0, {});
  const Alignment late = pattern.align(averages.late, still, 0.0, {});
  return {(late.shift.x - early.shift.x) / averages.apart,
          std::hypot(error, kSigmaFactor * (early.sigma + late.sigma)) / averages.apart};
}

double normal_density(double x, double sigma) {
  return std::exp(-0.5 * x * x / (sigma * sigma)) / (sigma * std::sqrt(2 * CV_PI));
}

// How far the aligned travel is apt to be off, before any cue is seen.
double prior_density(double share, Alignable aligned_by) {
  constexpr double kTurningMarks = 0.01;
  constexpr double kFarLamps = 2.5e-4;
  constexpr double kNearLamps = 0.005;  // A lamp at D reads short by up to radius / 2D.
  constexpr double kColourOutline = 0.001;
  constexpr double kGreyOutline = 0.003;
  const double rare = 0.05 * normal_density(share, kTurningMarks);
  if (aligned_by != Alignable::mirror_image) {
    const double sigma = aligned_by == Alignable::colour_outline ? kColourOutline : kGreyOutline;
    return rare + 0.95 * normal_density(share, sigma);
  }
  return rare + 0.5 * normal_density(share, kFarLamps) +
         (share > 0 ? 0.45 * 2 * normal_density(share, kNearLamps) : 0.0);
}

}  // namespace

TravelCues measure_cues(std::span<const Shot> shots, const BallLook& look) {
  const double travel = whole_travel(shots);
  const Stretch early = stretch_of(shots, std::min(0.7, 0.1 * travel), 0.35 * travel);
  const Stretch late = stretch_of(shots, 0.65 * travel, travel);
  const double first_rad = early[early.size() / 2]->view.angle_rad();
  const double last_rad = late[late.size() / 2]->view.angle_rad();
  const Blur blur{look.exposure, std::ranges::max(late, {}, &Shot::speed)->speed, 0.6};
  const double apart =
      std::max(mean_travel(late) - mean_travel(early), 0.1) * std::cos((first_rad + last_rad) / 2);
  const auto averages = [&](const MirrorFlow& flow) {
    return Averages{average_of(early, kShotGrid, flow, blur),
                    average_of(late, kShotGrid, flow, blur), apart};
  };
  const Averages mirrored = averages(MirrorFlow(kShotGrid, Mirrored::groove, first_rad, last_rad));
  const cv::Mat1f brightest = cv::max(mirrored.early[0], mirrored.late[0]);
  return {stretching_of(mirrored, groove_layout(brightest, kShotGrid), kGrooveError),
          stretching_of(averages(MirrorFlow(kShotGrid)), rim_layout(), kRimError)};
}

TravelCheck weigh_cues(const TravelCues& cues, Alignable aligned_by) {
  constexpr double kStep = 5e-5;
  constexpr int kSteps = 1200;
  // On a matt or a marked ball, what looks like the groove's image is none, and is off by this.
  constexpr double kFalseImage = 0.015;
  const bool is_mirror = aligned_by == Alignable::mirror_image;
  const double doubt = is_mirror ? 0.05 : 0.5;
  double total = 0.0;
  double sum = 0.0;
  double squares = 0.0;
  for (int step = -kSteps; step <= kSteps; ++step) {
    const double share = step * kStep;
    const double groove_miss = cues.groove.share - share;
    // A ball that was aligned by its outline has no second opinion in it.
    const double rim_miss = is_mirror ? (cues.rim.share - share) / cues.rim.u : 0.0;
    const double density =
        prior_density(share, aligned_by) *
        std::pow(1 + rim_miss * rim_miss / 8, -4.5) *  // Student.
        ((1 - doubt) * normal_density(groove_miss, cues.groove.u) +
         doubt * normal_density(groove_miss, std::hypot(kFalseImage, cues.groove.u)));
    total += density;
    sum += density * share;
    squares += density * share * share;
  }
  if (!(total > 0.0)) return {{0.0, kSteps * kStep}, kSteps * kStep};
  const double share = sum / total;
  const double miss = std::abs(cues.rim.share - share);
  const double disagreement = miss > 2.5 * cues.rim.u ? miss : 0.0;
  return {{share, std::hypot(std::sqrt(squares / total - share * share), disagreement)},
          disagreement};
}

}  // namespace slipfit
