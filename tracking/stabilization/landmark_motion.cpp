#include "tracking/stabilization/landmark_motion.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <optional>

#include "base/parallel.h"
#include "base/statistics.h"
#include "tracking/image/travel_line.h"
#include "tracking/stabilization/landmarks.h"

namespace slipfit {
namespace {

constexpr std::size_t kMinLandmarks = 6;

struct LandmarkMatch {
  cv::Point2d reference;
  cv::Point2d seen;
};

// The homography that takes each `reference` to its `seen`, by reweighted least squares. Places are
// measured from `centre` in `unit_px`, so that its terms are of like size.
cv::Matx33d fit_homography(const std::vector<LandmarkMatch>& matches, cv::Point2d centre,
                           double unit_px) {
  using Terms = cv::Vec<double, 8>;
  constexpr int kRounds = 5;
  constexpr double kMinScatterPx = 0.02;
  // Sway mostly shifts, turns and zooms the image. Where a hand covers some landmarks, the
  // other terms are held near zero, as if by a tenth of a landmark.
  constexpr double kStiffness = 0.1;
  cv::Matx<double, 8, 8> stiffness;
  for (const Terms& strain : {Terms(1, 0, 0, 0, -1, 0, 0, 0), Terms(0, 1, 0, 1, 0, 0, 0, 0),
                              Terms(0, 0, 0, 0, 0, 0, 1, 0), Terms(0, 0, 0, 0, 0, 0, 0, 1)}) {
    stiffness += kStiffness * (strain * strain.t());
  }
  constexpr double kCauchyWidth = 2.0;
  std::vector<double> shifts_x;
  std::vector<double> shifts_y;
  for (const LandmarkMatch& match : matches) {
    shifts_x.push_back((match.seen.x - match.reference.x) / unit_px);
    shifts_y.push_back((match.seen.y - match.reference.y) / unit_px);
  }
  const cv::Matx33d pixels_from_units(unit_px, 0, centre.x, 0, unit_px, centre.y, 0, 0, 1);
  const auto homography = [&](const Terms& h) {
    return pixels_from_units *
           cv::Matx33d(1 + h[0], h[1], h[2], h[3], 1 + h[4], h[5], h[6], h[7], 1) *
           pixels_from_units.inv();
  };
  cv::Matx33d fit = homography({0, 0, median_of(shifts_x), 0, 0, median_of(shifts_y), 0, 0});
  for (int round = 0; round < kRounds; ++round) {
    std::vector<double> residuals;
    for (const LandmarkMatch& match : matches) {
      residuals.push_back(cv::norm(mapped(fit, match.reference) - match.seen));
    }
    const double width = kCauchyWidth * std::max(median_of(residuals), kMinScatterPx);
    cv::Matx<double, 8, 8> normal = stiffness;
    Terms right;
    for (std::size_t i = 0; i < matches.size(); ++i) {
      const cv::Point2d from = (matches[i].reference - centre) / unit_px;
      const cv::Point2d to = (matches[i].seen - centre) / unit_px;
      const Terms x_row(from.x, from.y, 1, 0, 0, 0, -from.x * to.x, -from.y * to.x);
      const Terms y_row(0, 0, 0, from.x, from.y, 1, -from.x * to.y, -from.y * to.y);
      const double weight = 1.0 / (1.0 + std::pow(residuals[i] / width, 2));
      normal += weight * (x_row * x_row.t() + y_row * y_row.t());
      right += weight * (x_row * shifts_x[i] + y_row * shifts_y[i]);
    }
    fit = homography(normal.solve(right, cv::DECOMP_CHOLESKY));
  }
  return fit;
}

// Finds the reference frame's landmarks in other frames. All is in pixels of the clip's frames.
class SceneFollower {
 public:
  SceneFollower(const cv::Mat& reference, const TravelLine& line, double ball_radius_px)
      : line_(line), landmarks_(choose_landmarks(reference, line.axes, ball_radius_px)) {}

  [[nodiscard]] bool has_landmarks() const { return landmarks_.size() >= kMinLandmarks; }

  // The homography from the reference frame to this one.
  [[nodiscard]] std::optional<cv::Matx33d> locate(const VideoFrame& frame,
                                                  const cv::Matx33d& guess) const {
    constexpr int kJoltPx = 16;
    if (frame.damaged) return std::nullopt;
    std::vector<LandmarkMatch> matches = find_all(frame.luma, guess, 0);
    if (3 * matches.size() < landmarks_.size()) {
      std::vector<LandmarkMatch> after_jolt = find_all(frame.luma, guess, kJoltPx);
      if (after_jolt.size() > 2 * matches.size()) matches = std::move(after_jolt);
    }
    if (matches.size() < kMinLandmarks) return std::nullopt;
    return fit_homography(matches, line_.axes.origin,
                          std::max(frame.luma.cols, frame.luma.rows) / 2.0);
  }

  // Whether the frame is displaced by more than noise and compression can feign.
  [[nodiscard]] bool has_moved(const VideoFrame& frame) const {
    constexpr double kStillPx = 0.12;
    constexpr double kMinSignificance = 2.0;
    const std::optional<cv::Matx33d> fit = locate(frame, cv::Matx33d::eye());
    if (!fit) return !frame.damaged;
    std::vector<double> shifts;
    std::vector<double> residuals;
    for (const LandmarkMatch& match : find_all(frame.luma, *fit, 0)) {
      shifts.push_back(cv::norm(match.seen - match.reference));
      residuals.push_back(cv::norm(match.seen - mapped(*fit, match.reference)));
    }
    return median_of(shifts) > std::max(kStillPx, kMinSignificance * median_of(residuals));
  }

  // The most that the homography moves a place on the ball's path.
  [[nodiscard]] double shift_px(const cv::Matx33d& homography) const {
    double largest = 0.0;
    for (const double share : {-0.5, 0.0, 0.5}) {
      const cv::Point2d place = line_.axes.at(share * line_.length_px, 0.0);
      largest = std::max(largest, cv::norm(mapped(homography, place) - place));
    }
    return largest;
  }

 private:
  std::vector<LandmarkMatch> find_all(const cv::Mat& luma, const cv::Matx33d& guess,
                                      int reach_px) const {
    std::vector<LandmarkMatch> matches;
    for (const Landmark& landmark : landmarks_) {
      const cv::Point2d expected = mapped(guess, landmark.centre());
      const auto seen = reach_px > 0 ? landmark.search(luma, expected, reach_px)
                                     : landmark.follow(luma, expected);
      if (seen) matches.push_back({landmark.centre(), *seen});
    }
    return matches;
  }

  TravelLine line_;
  std::vector<Landmark> landmarks_;
};

// Looks at a few frames only, since most cameras stand on a tripod.
bool stands_still(const Clip& clip, const SceneFollower& follower) {
  constexpr std::size_t kLooks = 12;
  for (std::size_t look = 0; look < kLooks; ++look) {
    const VideoFrame& frame = clip.frames[look * (clip.frames.size() - 1) / (kLooks - 1)];
    if (follower.has_moved(frame)) return false;
  }
  return true;
}

// The undamaged frame nearest the middle of the clip.
int reference_index(const Clip& clip) {
  const int count = static_cast<int>(clip.frames.size());
  for (int step = 0; step < count; ++step) {
    const int index = count / 2 + (step % 2 == 0 ? step / 2 : -(step + 1) / 2);
    if (!clip.frames[index].damaged) return index;
  }
  return count / 2;
}

}  // namespace

CameraMotion measure_camera_motion(const Clip& clip, const RoughPath& path) {
  const int reference = reference_index(clip);
  CameraMotion motion{.first_frame = clip.frames.front().index};
  const cv::Point2d corner = corner_of(clip.view);
  TravelLine line = travel_line(path.points);
  line.axes.origin -= corner;
  const SceneFollower follower(clip.frames[reference].luma, line, path.radius_px);
  if (!follower.has_landmarks() || stands_still(clip, follower)) return motion;

  // Every frame is matched to the reference one, so errors do not add up; its neighbour only
  // guesses.
  std::vector<cv::Matx33d> frame_from_reference(clip.frames.size(), cv::Matx33d::eye());
  parallel_for(2, [&](std::size_t half) {
    const int step = half == 0 ? -1 : 1;
    for (int index = reference + step; index >= 0 && index < std::ssize(clip.frames);
         index += step) {
      const cv::Matx33d& guess = frame_from_reference[index - step];
      frame_from_reference[index] = follower.locate(clip.frames[index], guess).value_or(guess);
    }
  });
  for (const cv::Matx33d& homography : frame_from_reference) {
    motion.reference_from_frame.push_back(translation(corner) * homography.inv() *
                                          translation(-corner));
    motion.largest_px = std::max(motion.largest_px, follower.shift_px(homography));
  }
  return motion;
}

}  // namespace slipfit
