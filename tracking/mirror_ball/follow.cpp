#include "tracking/mirror_ball/follow.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "base/parallel.h"
#include "base/statistics.h"
#include "tracking/image/robust.h"

namespace slipfit {
namespace {

constexpr int kPerRadius = 10;
constexpr PatchGrid kLookGrid{kPerRadius, 11, 8};
constexpr int kReachAlong = 6;  // Of one search, in samples.
constexpr int kReachAcross = 2;
constexpr PatchGrid kSearchGrid{kPerRadius, kLookGrid.half_width + kReachAlong,
                                kLookGrid.half_height + kReachAcross};
constexpr std::size_t kPlanes = 2;  // The luma, and the red in which steel and copper differ.

using Look = std::array<cv::Mat1f, kPlanes>;

// Of unit length, and with a mean of 0 in each row: the groove's own stripes then count for
// nothing.
Look normalised(const Look& appearance) {
  Look result;
  double energy = 1e-6;
  for (std::size_t plane = 0; plane < kPlanes; ++plane) {
    result[plane] = appearance[plane].clone();
    for (int y = 0; y < result[plane].rows; ++y) {
      result[plane].row(y) -= cv::mean(result[plane].row(y));
    }
    energy += result[plane].dot(result[plane]);
  }
  for (cv::Mat1f& plane : result) plane /= std::sqrt(energy);
  return result;
}

// The correlation of `look` with `patch` at each shift, row means aside.
cv::Mat1f correlations(const Look& appearance, const ColourPlanes& image) {
  constexpr int kShifts = 2 * kReachAlong + 1;
  constexpr int kWidth = 2 * kLookGrid.half_width + 1;
  using Row = cv::Vec<float, kShifts>;
  std::array<Row, 2 * kReachAcross + 1> products{};
  std::array<Row, 2 * kReachAcross + 1> energies{};
  for (std::size_t plane = 0; plane < kPlanes; ++plane) {
    for (int y = 0; y < image[plane].rows; ++y) {
      const float* seen = image[plane][y];
      Row sum, squares;
      for (int x = 0; x < kWidth; ++x) {
        for (int shift = 0; shift < kShifts; ++shift) {
          sum[shift] += seen[x + shift];
          squares[shift] += seen[x + shift] * seen[x + shift];
        }
      }
      for (int down = 0; down <= std::min(2 * kReachAcross, y); ++down) {
        if (y - down >= appearance[plane].rows) continue;
        const float* wanted = appearance[plane][y - down];
        Row product;
        for (int x = 0; x < kWidth; ++x) {
          for (int shift = 0; shift < kShifts; ++shift)
            product[shift] += wanted[x] * seen[x + shift];
        }
        products[down] += product;
        energies[down] += squares - sum.mul(sum) / kWidth;
      }
    }
  }
  cv::Mat1f result(static_cast<int>(products.size()), kShifts);
  for (int y = 0; y < result.rows; ++y) {
    for (int x = 0; x < kShifts; ++x) {
      result(y, x) = products[y][x] / std::sqrt(std::max(energies[y][x], 1.0F));
    }
  }
  return result;
}

struct BallMatch {
  Pixel centre;
  double score = 0.0;
};

class Follower {
 public:
  Follower(const Clip& clip, const BallOptics& optics, const VideoFrame& seed, Pixel centre)
      : clip_(clip), optics_(optics), first_look_(look_at(seed, centre)), look_(first_look_) {
    note(seed.index, centre);
    look_along_ = along_;
  }

  // `direction` is 1 forwards in time, and -1 backwards.
  std::optional<Pixel> next(const VideoFrame& frame, int direction) {
    constexpr double kAsUsual = 0.88;  // Shares of the usual score.
    constexpr double kBelievable = 0.7;
    constexpr double kMinCorrelation = 0.4;
    const double frames = std::abs(frame.index - frame_);
    BallMatch match = search(frame, along_ + speed_ * frames);
    if (match.score < kAsUsual * usual_score_) {
      const BallMatch afield = search_afield(frame, direction, frames);
      if (afield.score > match.score) match = afield;
    }
    if (match.score < std::max(kBelievable * usual_score_, kMinCorrelation)) return std::nullopt;
    if (!is_in_picture(frame, match.centre)) return std::nullopt;

    const double before = along_;
    note(frame.index, match.centre);
    steps_ = {(along_ - before) / frames, steps_[0], steps_[1]};
    speed_ = median_of(std::vector(steps_.begin(), steps_.end()));  // Unmoved by one jump.
    if (match.score > kAsUsual * usual_score_) refresh_look(frame, match.centre);
    usual_score_ += 0.1 * (match.score - usual_score_);
    return match.centre;
  }

 private:
  Look look_at(const VideoFrame& frame, Pixel centre) const {
    const ColourPlanes image =
        sample_patch(clip_, frame, BallView(optics_, frame.index, centre), kLookGrid, kPlanes);
    return normalised({image[0], image[1]});
  }

  // Blur, the nut and the reflections change the ball. The first look keeps the blend from
  // drifting.
  void refresh_look(const VideoFrame& frame, Pixel centre) {
    if (std::abs(along_ - look_along_) < 1.5) return;
    const Look now = look_at(frame, centre);
    look_ = normalised({first_look_[0] + now[0], first_look_[1] + now[1]});
    look_along_ = along_;
  }

  void note(int frame, Pixel centre) {
    const double along_m = optics_.scale.along_m(frame, centre);
    const Pixel on_line = optics_.scale.centre_at(frame, along_m);
    frame_ = frame;
    along_ = along_m / optics_.radius_m;
    off_line_ = {centre.x - on_line.x, centre.y - on_line.y};
  }

  bool is_in_picture(const VideoFrame& frame, Pixel centre) const {
    const double margin = BallView(optics_, frame.index, centre).radius_px();
    const Region& region = clip_.view.region;
    return std::min({centre.x - region.x, region.x + region.width - 1 - centre.x,
                     centre.y - region.y, region.y + region.height - 1 - centre.y}) > 0.8 * margin;
  }

  BallMatch search(const VideoFrame& frame, double along) const {
    const Pixel on_line = optics_.scale.centre_at(frame.index, along * optics_.radius_m);
    const Pixel expected{on_line.x + off_line_.x, on_line.y + off_line_.y};
    if (!is_in_picture(frame, expected)) return {};
    const BallView view(optics_, frame.index, expected);
    const cv::Mat1f scores =
        correlations(look_, sample_patch(clip_, frame, view, kSearchGrid, kPlanes));
    cv::Point best;
    cv::minMaxLoc(scores, nullptr, nullptr, nullptr, &best);
    if (best.x == 0 || best.x == scores.cols - 1) return {};  // The peak lies beyond.
    cv::Point2d shift = best - cv::Point(kReachAlong, kReachAcross);
    shift.x += vertex_of(scores(best.y, best.x - 1), scores(best), scores(best.y, best.x + 1));
    if (best.y > 0 && best.y < scores.rows - 1) {
      shift.y += vertex_of(scores(best.y - 1, best.x), scores(best), scores(best.y + 1, best.x));
    }
    return {view.pixel(shift / kPerRadius), scores(best)};
  }

  // From just behind the last place to as far as dropped frames or a gain of speed would take it.
  BallMatch search_afield(const VideoFrame& frame, int direction, double frames) const {
    constexpr double kStride = 2.0 * (kReachAlong - 1) / kPerRadius;
    constexpr double kFurthest = 32.0;  // In radii: more than any rod is long.
    const double reach = std::min(3.0 + (0.1 + 2 * std::abs(speed_)) * (frames + 4), kFurthest);
    BallMatch best;
    for (int stride = 0; stride * kStride <= reach; ++stride) {
      const BallMatch match = search(frame, along_ + direction * stride * kStride);
      if (match.score > best.score) best = match;
    }
    return best;
  }

  const Clip& clip_;
  const BallOptics& optics_;
  Look first_look_;
  Look look_;
  double look_along_ = 0.0;
  // Where the ball was last seen. Lengths are in radii.
  int frame_ = 0;
  double along_ = 0.0;
  Pixel off_line_;
  std::array<double, 3> steps_{};
  double speed_ = 0.0;
  double usual_score_ = 0.9;
};

}  // namespace

RoughTrack follow_ball(const Clip& clip, const BallOptics& optics, std::size_t seed, Pixel centre) {
  RoughTrack track(clip.frames.size());
  track[seed] = centre;
  parallel_for(2, [&](std::size_t job) {
    const int direction = job == 0 ? 1 : -1;
    Follower follower(clip, optics, clip.frames[seed], centre);
    for (auto i = static_cast<std::ptrdiff_t>(seed) + direction; i >= 0 && i < std::ssize(track);
         i += direction) {
      if (!clip.frames[i].damaged) track[i] = follower.next(clip.frames[i], direction);
    }
  });
  return track;
}

}  // namespace slipfit
