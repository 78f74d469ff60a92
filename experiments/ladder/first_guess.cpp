#include "experiments/ladder/first_guess.h"

#include <Eigen/LU>
#include <algorithm>
#include <array>
#include <cmath>

#include "calibration/fit/readings.h"
#include "experiments/ladder/fit.h"
#include "experiments/ladder/motion_rows.h"
#include "experiments/ladder/parameters.h"

// For each mu on a grid, the model says when the ball passes each of a few measured places. The
// measured times are a linear function of those, whatever the clock. Errors of time count by the
// speed, which makes them errors of position.

namespace slipfit::ladder {
namespace {

constexpr std::size_t kMaxAnchors = 24;
constexpr std::size_t kMinAnchors = 3;
// Each mu of the grid is this much nearer to sticking than the last, where the motion slows down.
constexpr double kGridRatio = 0.75;
constexpr int kGridSize = 26;
// Shares of the travel between which a place says most about its time.
constexpr double kFirstAnchor = 0.01;
constexpr double kLastAnchor = 0.85;

struct Anchor {
  double time_s = 0.0;  // As measured.
  double displacement_m = 0.0;
  double model_s = 0.0;
  double speed_m_s = 0.0;
};

struct Guess {
  double cost = HUGE_VAL;
  double mu = 0.0;
  double offset_m = 0.0;
  double release_s = 0.0;
  double rate_ratio = 1.0;
  double ramp_start_s = 0.0;
  double ramp_ratio = 1.0;
};

// The displacements that the ball may have had at rest.
std::vector<double> rest_candidates(const Samples& samples) {
  if (samples.problem->measurement.starts_after_release) {
    std::vector<double> offsets_m;
    for (const double share : {0.0, 0.01, 0.03, 0.07, 0.15, 0.25, 0.4}) {
      offsets_m.push_back(samples[0].value - share * samples.problem->scales[0].range);
    }
    return offsets_m;
  }
  // The first row may be wrong: if the rows after it are still, or if it is out of line with them.
  constexpr double kOutOfLine = 3.0;
  const auto x = [&](std::size_t i) { return samples[i].value; };
  const auto speed = [&](std::size_t from, std::size_t to) {
    return (x(to) - x(from)) / (samples[to].time_s - samples[from].time_s);
  };
  std::array<double, kMinSamples> first{x(0), x(1), x(2), x(3), x(4)};
  std::ranges::sort(first);
  if (first[3] - first[1] < 2.0 * kFirstAnchor * samples.problem->scales[0].range)
    return {x(0), first[2]};
  if (speed(0, 1) < 0.0 || speed(0, 1) > kOutOfLine * speed(1, 3)) return {x(0), x(1)};
  return {x(0)};
}

std::vector<Anchor> anchors_of(const Samples& samples, std::span<const double> smooth,
                               double offset_m) {
  std::vector<Anchor> moving;
  for (std::size_t i = 1; i < samples.size(); ++i) {
    const double moved_m = smooth[i] - offset_m;
    if (moved_m > kLastAnchor * samples.problem->scales[0].range && moving.size() >= kMinAnchors)
      break;
    if (moved_m < kFirstAnchor * samples.problem->scales[0].range) continue;
    moving.push_back({samples[i].time_s, moved_m});
  }
  if (moving.size() <= kMaxAnchors) return moving;
  std::vector<Anchor> anchors;
  for (std::size_t k = 0; k < kMaxAnchors; ++k) {
    anchors.push_back(moving[k * (moving.size() - 1) / (kMaxAnchors - 1)]);
  }
  return anchors;
}

// Sets each anchor's model time and speed, by Newton's method from the end of the motion.
void time_anchors(const LadderMotion<double>& motion, std::vector<Anchor>& anchors) {
  constexpr int kMaxSteps = 30;
  constexpr double kCloseEnoughM = 1e-5;
  const double rest_m = motion.xi_m(0.0);
  double time_s = motion.detachment().value_or(motion.end()).time_s;
  for (auto anchor = anchors.rbegin(); anchor != anchors.rend(); ++anchor) {
    for (int step = 0; step < kMaxSteps; ++step) {
      const double error_m = motion.xi_m(time_s) - rest_m - anchor->displacement_m;
      anchor->speed_m_s = motion.speed_m_s(time_s);
      if (std::abs(error_m) < kCloseEnoughM || !(anchor->speed_m_s > 0.0)) break;
      time_s = std::max(time_s - error_m / anchor->speed_m_s, time_s / 2.0);
    }
    anchor->model_s = time_s;
  }
}

// Regresses model time = a + b t + c max(0, t - knot) on the measured times t, with b = 1 for the
// stated clock and c = 0 without a ramp.
Guess fit_clock(std::span<const Anchor> anchors, Clock clock, double knot_s) {
  Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
  Eigen::Vector3d right = Eigen::Vector3d::Zero();
  for (const Anchor& anchor : anchors) {
    const Eigen::Vector3d terms(1.0, clock == Clock::stated ? 0.0 : anchor.time_s,
                                clock == Clock::ramp ? std::max(0.0, anchor.time_s - knot_s) : 0.0);
    const double weight = anchor.speed_m_s * anchor.speed_m_s;
    normal += weight * terms * terms.transpose();
    right += weight * terms * (anchor.model_s - anchor.time_s);
  }
  for (int k = 1; k < 3; ++k) {
    if (normal(k, k) == 0.0) normal(k, k) = 1.0;
  }
  const Eigen::Vector3d terms = normal.inverse() * right;
  const double slope = 1.0 + terms[1];
  return {.release_s = -terms[0] / slope,
          .rate_ratio = 1.0 / slope,
          .ramp_start_s = knot_s,
          .ramp_ratio = 1.0 + terms[2] / slope};
}

void write_clock(const Guess& guess, std::vector<Parameter>& parameters) {
  parameters[Instrument::release].value = guess.release_s;
  parameters[Instrument::rate_ratio].value = guess.rate_ratio;
  parameters[Instrument::ramp_start].value = guess.ramp_start_s;
  parameters[Instrument::ramp_ratio].value = guess.ramp_ratio;
}

class Search {
 public:
  Search(const Samples& samples, Clock clock)
      : samples_(samples), clock_(clock), parameters_(samples.problem->stated) {}

  void try_motion(const LadderMotion<double>& motion, double mu, double offset_m,
                  std::span<const Anchor> anchors) {
    const std::size_t knots = clock_ == Clock::ramp ? anchors.size() - 2 : 1;
    for (std::size_t knot = 1; knot <= knots; ++knot) {
      Guess guess = fit_clock(anchors, clock_, anchors[knot].time_s);
      if (!(guess.rate_ratio > 0.0 && guess.ramp_ratio > 0.0)) continue;
      guess.mu = mu;
      guess.offset_m = offset_m;
      keep_release_possible(guess);
      guess.cost = cost_of(guess, motion, anchors);
      if (guess.cost < best_.cost) best_ = guess;
    }
  }

  std::optional<std::vector<Parameter>> result() && {
    if (best_.cost == HUGE_VAL) return std::nullopt;
    write_clock(best_, parameters_);
    parameters_[Instrument::offset].value = best_.offset_m;
    for (const char* name : {"mu", "mu2", "mu_static"}) {
      Parameter& friction = parameters_[samples_.problem->slot(name)];
      if (!friction.fixed) friction.value = best_.mu;
    }
    return std::move(parameters_);
  }

 private:
  // With a free clock the solver soon mends the release, and its error would mislead the search.
  void keep_release_possible(Guess& guess) const {
    if (clock_ != Clock::stated) return;
    const Parameter& release = parameters_[Instrument::release];
    guess.release_s = release.prior ? 0.0 : std::max(guess.release_s, release.lower);
  }

  double cost_of(const Guess& guess, const LadderMotion<double>& motion,
                 std::span<const Anchor> anchors) {
    write_clock(guess, parameters_);
    const double rest_m = motion.xi_m(0.0);
    double sum_m = 0.0;
    for (const Anchor& anchor : anchors) {
      const double time_s = true_time_s(parameters_, {anchor.time_s});
      sum_m += std::abs(motion.xi_m(time_s) - rest_m - anchor.displacement_m);
    }
    if (!samples_.problem->measurement.starts_after_release) {
      // The body stood at LED 1's time or at the first row, so it has not moved by then.
      sum_m += motion.xi_m(true_time_s(parameters_, {})) - rest_m;
    }
    return sum_m / static_cast<double>(anchors.size());
  }

  const Samples& samples_;
  Clock clock_;
  std::vector<Parameter> parameters_;
  Guess best_;
};

}  // namespace

std::vector<std::optional<std::vector<Parameter>>> first_guesses(const Samples& samples,
                                                                 const std::vector<Clock>& clocks) {
  std::vector<std::optional<std::vector<Parameter>>> guesses(clocks.size());
  if (samples.size() < kMinSamples) return guesses;
  const std::vector<double> smooth = median_filtered(samples.all);
  std::vector<std::pair<double, std::vector<Anchor>>> rests;
  for (const double offset_m : rest_candidates(samples)) {
    const bool is_new = rests.empty() || std::abs(offset_m - rests.back().first) >
                                             kFirstAnchor * samples.problem->scales[0].range / 2.0;
    std::vector<Anchor> anchors = anchors_of(samples, smooth, offset_m);
    if (is_new && anchors.size() >= kMinAnchors) {
      rests.emplace_back(offset_m, std::move(anchors));
    }
  }

  std::vector<Search> searches;
  for (const Clock clock : clocks) searches.emplace_back(samples, clock);
  Ladder<double> ladder = stated_ladder(samples.problem->settings, 0.0);
  const double limit = sticking_mu(ladder);
  for (int step = 0; step < kGridSize; ++step) {
    const double mu = limit * (1.0 - std::pow(kGridRatio, step));
    ladder.floor.mu = ladder.wall.mu = mu;
    const LadderMotion<double> motion(ladder, kLadderFitAccuracy);
    if (motion.outcome() != LadderMode::lands) continue;
    for (auto& [offset_m, anchors] : rests) {
      time_anchors(motion, anchors);
      for (Search& search : searches) search.try_motion(motion, mu, offset_m, anchors);
    }
  }
  for (std::size_t k = 0; k < clocks.size(); ++k) guesses[k] = std::move(searches[k]).result();
  return guesses;
}

void guess_a_push(const Samples& samples, std::vector<Parameter>& guess) {
  constexpr double kUsualPushRadS = 0.3;
  constexpr double kStillShare = 0.003;  // Of the travel.
  guess[samples.problem->slot("omega0")].value = kUsualPushRadS;
  if (guess[Instrument::release].prior) return;
  const std::vector<double> smooth = median_filtered(samples.all);
  const double still_m =
      guess[Instrument::offset].value + kStillShare * samples.problem->scales[0].range;
  for (std::size_t i = 0; i < samples.size() && smooth[i] < still_m; ++i) {
    guess[Instrument::release].value = samples[i].time_s + samples.problem->period_s / 2.0;
  }
}

}  // namespace slipfit::ladder
