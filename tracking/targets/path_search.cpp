#include "tracking/targets/path_search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

// Scores are logs of odds: a detection earns its score and pays for how unlikely the hop to it
// is. A frame without a detection earns nothing.
namespace slipfit {
namespace {

using Motion = PathSearch::Motion;

constexpr std::size_t kBeamWidth = 150;
constexpr std::size_t kFramesInDoubt = 8;  // Older ones are settled.
constexpr double kHopeless = 25.0;         // Behind the best.
constexpr double kImpossible = std::numeric_limits<double>::infinity();
constexpr double kBounceCost = 2.5;
constexpr double kCollisionCost = 1.0;
constexpr double kPassingThroughCost = 6.0;
constexpr double kReappearanceCost = 14.0;  // Anywhere at all: it takes several frames to earn.
constexpr double kSurprisingCost = 6.0;

double squared(cv::Point2d way) { return way.dot(way); }

// Whether a hop in any direction is within what this speed allows.
bool is_within_reach(cv::Point2d hop, double speed, double elapsed, double radius_px) {
  return cv::norm(hop) < 1.25 * speed * elapsed + 0.5 * radius_px;
}

// The cheapest of: flying on, speeding up as before, a bounce, and a fresh start.
double hop_cost(const Motion& motion, double time, cv::Point2d position, double radius_px) {
  const double elapsed = time - motion.time;
  const cv::Point2d hop = position - motion.position;
  if (motion.detections == 1) {  // Its speed is unknown, but a slow start is likelier.
    constexpr double kFastStartRadii = 15.0;
    return std::min(0.5 * std::log1p(squared(hop / radius_px)) +
                        squared(hop / (kFastStartRadii * radius_px * elapsed)),
                    kReappearanceCost);
  }
  const double speed = cv::norm(motion.velocity);
  const double spread = (0.5 * radius_px + 0.15 * speed) * elapsed;
  const cv::Point2d miss = hop - motion.velocity * elapsed;
  const cv::Point2d bend = motion.acceleration * (0.5 * elapsed * (elapsed + 1.0));
  const double least_miss = std::min(squared(miss), squared(miss - bend));
  const double vagueness = 0.3 * std::log(2.0 * spread / radius_px) + std::log(elapsed);
  double cost = 2.0 * std::log1p(least_miss / (2.0 * spread * spread)) + vagueness;
  if (is_within_reach(hop, speed, elapsed, radius_px)) {
    cost = std::min(cost, kBounceCost + vagueness + std::log1p(speed * elapsed / spread));
  }
  return std::min(cost, kReappearanceCost);
}

// A detection larger than the ball is to be expected of a fast one, or of one that was so before.
double size_cost(const Motion& motion, double time, const BallDetection& detection,
                 double radius_px) {
  const double streak = cv::norm(detection.centre - motion.position) / (time - motion.time);
  const double expected_octave = std::log2(1.0 + streak / (4.0 * radius_px));
  const double excess = std::max(detection.octave - expected_octave, 0.0);
  return excess * (detection.octave == motion.octave ? 0.7 : 1.5);
}

Motion moved_to(Motion motion, double time, const BallDetection& detection, double radius_px) {
  constexpr double kLearningRate = 0.2;
  constexpr double kClearlyFainter = 1.0;
  const double elapsed = time - motion.time;
  const cv::Point2d velocity = (detection.centre - motion.position) / elapsed;
  const cv::Point2d change = motion.detections > 1 ? velocity - motion.velocity : cv::Point2d();
  const bool flies_on = motion.detections > 1 && cv::norm(change) * elapsed < radius_px;
  if (flies_on || detection.score > motion.usual_score - kClearlyFainter) {
    motion.sure_position = detection.centre;
    motion.sure_time = time;
    motion.sure_velocity = velocity;
  }
  motion.position = detection.centre;
  motion.time = time;
  motion.velocity = velocity;
  motion.acceleration = change / elapsed;
  motion.detections = std::min(motion.detections + 1, 3);
  motion.octave = detection.octave;
  motion.tracklet = detection.tracklet;
  motion.usual_score = std::lerp(motion.usual_score, detection.score, kLearningRate);
  return motion;
}

// Tracklets are easily confused close by, so this holds only beyond the ball's reach.
bool is_another_thing(const Motion& motion, double time, const BallDetection& detection,
                      double radius_px) {
  constexpr double kLongestReckoning = 3.0;
  if (detection.tracklet_began > motion.sure_time || detection.tracklet == motion.tracklet)
    return false;
  if (cv::norm(detection.came_from - motion.sure_position) < 2.0 * radius_px) return false;
  const double elapsed = std::min(time - motion.sure_time, kLongestReckoning);
  const cv::Point2d hop = detection.centre - motion.sure_position;
  return std::min(cv::norm(hop), cv::norm(hop - motion.sure_velocity * elapsed)) >
         2.0 * radius_px + cv::norm(motion.sure_velocity);
}

// Whatever stays in view long enough earns any cost. So a surprise has to look as the ball did,
// unless it has just appeared as the ball vanished: one that is struck is blurred at once.
bool is_credible_surprise(const Motion& motion, double time, const BallDetection& detection,
                          double radius_px) {
  constexpr double kScoreSpread = 0.7;
  constexpr double kFarRadii = 40.0;
  constexpr double kAtOnce = 2.0;
  const double elapsed = time - motion.time;
  const bool is_far = cv::norm(detection.centre - motion.position) > kFarRadii * radius_px;
  if (is_far && elapsed <= kFramesInDoubt) return false;  // Its absence is not yet certain.
  return detection.score > motion.usual_score - kScoreSpread ||
         (elapsed <= kAtOnce && detection.tracklet_began > motion.time);
}

// The least distance between two things that each go straight from one position to another.
double closest_approach(cv::Point2d apart_before, cv::Point2d apart_after) {
  const cv::Point2d change = apart_after - apart_before;
  const double fraction =
      std::clamp(-apart_before.dot(change) / (squared(change) + 1e-9), 0.0, 1.0);
  return cv::norm(apart_before + change * fraction);
}

// Hypotheses that agree on this have the same future, so only the better is kept.
bool have_same_state(const std::vector<Motion>& a, const std::vector<Motion>& b) {
  return std::ranges::equal(a, b, [](const Motion& one, const Motion& other) {
    return one.position == other.position && one.time == other.time &&
           one.velocity == other.velocity;
  });
}

}  // namespace

PathSearch::PathSearch(std::span<const cv::Point2d> starts, std::vector<double> radii_px,
                       double time)
    : radii_px_(std::move(radii_px)), latest_time_(time), beam_(1) {
  for (const cv::Point2d start : starts)
    beam_[0].balls.push_back({.position = start, .time = time});
}

void PathSearch::advance(double time, std::span<const std::vector<BallDetection>> detections) {
  for (std::size_t ball = 0; ball < detections.size(); ++ball) {
    advance_ball(ball, time, detections[ball]);
  }
  latest_time_ = time;
  commit_to_past();
}

// Else a ball that leaves the picture would lose, in the end, to any like thing that stays.
void PathSearch::commit_to_past() {
  const auto root_of = [&](const Hypothesis& hypothesis) {
    int step = hypothesis.last_step;
    for (std::size_t i = 0; i < kFramesInDoubt * radii_px_.size() && step >= 0; ++i) {
      step = steps_[step].previous;
    }
    return step;
  };
  const int best_root = root_of(beam_.front());
  std::erase_if(beam_, [&](const Hypothesis& other) { return root_of(other) != best_root; });
}

// Balls before `ball` have already moved on to this frame.
double PathSearch::cost_among_others(const Hypothesis& hypothesis, std::size_t ball, double time,
                                     const BallDetection& detection) const {
  const Motion& own = hypothesis.balls[ball];
  const double radius_px = radii_px_[ball];
  const double elapsed = time - latest_time_;
  if (is_another_thing(own, time, detection, radius_px)) return kImpossible;
  double hop = hop_cost(own, time, detection.centre, radius_px);
  double clashes = 0.0;
  for (std::size_t i = 0; i < hypothesis.balls.size(); ++i) {
    const Motion& other = hypothesis.balls[i];
    if (i == ball || other.time < latest_time_) continue;
    const double touching = radius_px + radii_px_[i];
    const bool has_moved = other.time == time;
    if (has_moved && cv::norm(detection.centre - other.position) < 0.5 * touching)
      return kImpossible;
    if (own.time < latest_time_) continue;
    const cv::Point2d apart =
        own.position - (other.position - (has_moved ? other.velocity * elapsed : cv::Point2d()));
    if (has_moved && closest_approach(apart, detection.centre - other.position) < 0.5 * touching) {
      clashes += kPassingThroughCost;
    }
    // In a collision either ball may leave with the speed of both.
    const double speed = cv::norm(own.velocity) + cv::norm(other.velocity) +
                         (has_moved ? cv::norm(other.acceleration) * elapsed : 0.0);
    if (cv::norm(apart) < 1.2 * touching + speed * elapsed &&
        is_within_reach(detection.centre - own.position, speed, elapsed, radius_px)) {
      hop = std::min(hop, kCollisionCost);
    }
  }
  if (hop > kSurprisingCost && !is_credible_surprise(own, time, detection, radius_px))
    return kImpossible;
  return hop + clashes + size_cost(own, time, detection, radius_px);
}

void PathSearch::advance_ball(std::size_t ball, double time,
                              const std::vector<BallDetection>& detections) {
  struct Option {
    double score;
    const Hypothesis* from;
    const BallDetection* detection;
  };
  std::vector<Option> options;
  double best = beam_.front().score;
  for (const Hypothesis& hypothesis : beam_) {
    options.push_back({hypothesis.score, &hypothesis, nullptr});
    for (const BallDetection& detection : detections) {
      if (hypothesis.score + detection.score < best - kHopeless) break;
      const double score =
          hypothesis.score + detection.score - cost_among_others(hypothesis, ball, time, detection);
      if (score > best - kHopeless) options.push_back({score, &hypothesis, &detection});
      best = std::max(best, score);
    }
  }
  std::ranges::stable_sort(options, std::greater{}, &Option::score);
  std::vector<Hypothesis> beam;
  for (const Option& option : options) {
    if (beam.size() == kBeamWidth || option.score < best - kHopeless) break;
    Hypothesis next{option.score, option.from->balls, static_cast<int>(steps_.size())};
    Step step{option.from->last_step};
    if (option.detection != nullptr) {
      next.balls[ball] = moved_to(next.balls[ball], time, *option.detection, radii_px_[ball]);
      step.detection = *option.detection;
    }
    const auto is_same = [&](const Hypothesis& kept) {
      return have_same_state(kept.balls, next.balls);
    };
    if (std::ranges::any_of(beam, is_same)) continue;
    steps_.push_back(step);
    beam.push_back(std::move(next));
  }
  beam_ = std::move(beam);
}

std::vector<std::vector<std::optional<BallDetection>>> PathSearch::settle() {
  std::vector<std::optional<BallDetection>> backwards;
  for (int step = beam_.front().last_step; step >= 0; step = steps_[step].previous) {
    backwards.push_back(steps_[step].detection);
  }
  std::vector<std::vector<std::optional<BallDetection>>> paths(radii_px_.size());
  for (std::size_t i = 0; i < backwards.size(); ++i) {
    paths[i % paths.size()].push_back(backwards[backwards.size() - 1 - i]);
  }
  beam_.resize(1);
  beam_.front().last_step = -1;
  steps_.clear();
  return paths;
}

}  // namespace slipfit
