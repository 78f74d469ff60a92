#include "tracking/stabilization/patch_follower.h"

#include <algorithm>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "base/statistics.h"

namespace slipfit {
namespace {

constexpr double kReachShare = 0.06;  // Of the image's longer side.
constexpr int kMinReachPx = 24;
constexpr int kLargestPatchPx = 128;
constexpr int kAnchorReaches = 3;  // Landmarks this near move as the patch does.
constexpr std::size_t kMinAnchors = 3;
constexpr int kJoltPx = 12;
// Landmarks that stay lost for this many frames are not merely covered: the view has changed.
constexpr int kPatienceFrames = 60;

cv::Rect even_square(cv::Point centre, int reach) {
  return {centre.x - reach, centre.y - reach, 2 * reach, 2 * reach};
}

}  // namespace

PatchFollower::PatchFollower(Pixel centre, int picture_width, int picture_height)
    : start_(std::clamp(cvRound(centre.x), 0, picture_width - 1),
             std::clamp(cvRound(centre.y), 0, picture_height - 1)),
      centre_(start_) {
  const int reach =
      std::max(kMinReachPx, cvRound(kReachShare * std::max(picture_width, picture_height)));
  factor_ = (2 * reach - 1) / kLargestPatchPx + 1;
  reach_px_ = reach / factor_ * factor_;
}

cv::Mat PatchFollower::next(const VideoFrame& frame) {
  follow(frame.luma);
  const cv::Rect seen = even_square(centre_, reach_px_ + 1) & cv::Rect({}, frame.luma.size());
  const cv::Size size(2 * reach_px_, 2 * reach_px_);
  cv::Mat patch;
  cv::getRectSubPix(to_rgb(frame, {seen.x, seen.y, seen.width, seen.height}), size,
                    centre_ - cv::Point2d(seen.x + 0.5, seen.y + 0.5), patch);
  cv::resize(patch, patch, size / factor_, 0, 0, cv::INTER_AREA);
  return patch;
}

Circle PatchFollower::to_picture(const Circle& in_patch) const {
  const double corner = (factor_ - 1) / 2.0 - reach_px_;
  return {{start_.x + corner + factor_ * in_patch.centre.x,
           start_.y + corner + factor_ * in_patch.centre.y},
          factor_ * in_patch.radius_px};
}

void PatchFollower::choose_anchors(const cv::Mat& luma) {
  const cv::Rect window =
      even_square(centre_, kAnchorReaches * reach_px_) & cv::Rect({}, luma.size());
  const cv::Point2d centre = centre_ - cv::Point2d(window.tl());
  anchors_.clear();
  // The LED takes the place of a ball, which the landmarks keep clear of.
  for (const Landmark& landmark : choose_landmarks(luma(window), {centre}, reach_px_ / 3.0)) {
    anchors_.push_back({landmark, centre - landmark.centre()});
  }
  frames_until_renewal_ = kPatienceFrames;
}

void PatchFollower::follow(const cv::Mat& luma) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const bool searches : {false, true}) {
    if (3 * xs.size() > anchors_.size()) break;
    for (const auto& [landmark, to_centre] : anchors_) {
      const cv::Point2d guess = centre_ - to_centre;
      const auto seen =
          searches ? landmark.search(luma, guess, kJoltPx) : landmark.follow(luma, guess);
      if (!seen) continue;
      xs.push_back(seen->x + to_centre.x);
      ys.push_back(seen->y + to_centre.y);
    }
  }
  if (3 * xs.size() > anchors_.size()) frames_until_renewal_ = kPatienceFrames;
  if (xs.size() >= kMinAnchors) {
    centre_ = {std::clamp(median_of(xs), 0.0, luma.cols - 1.0),
               std::clamp(median_of(ys), 0.0, luma.rows - 1.0)};
  }
  if (--frames_until_renewal_ <= 0) choose_anchors(luma);
}

}  // namespace slipfit
