#include "calibration/rigs/fit/staged_fit.h"

#include <algorithm>
#include <cmath>

#include "calibration/solver/covariance.h"

namespace slipfit {
namespace {

constexpr std::size_t kFirstRows = 16;
constexpr SolveOptions kStageOptions{.max_iterations = 15, .function_tolerance = 1e-3};
// Tight, since the clock and g lie along a valley that is a hundred times longer than it is wide.
constexpr SolveOptions kFinalOptions{.max_iterations = 30, .function_tolerance = 1e-9};

struct Attempt {
  Solution solution;
  bool finished = false;  // Otherwise the model lost the track before its end.
};

// The worst channel's RMS error, over `noises` times its noise plus `signals` times its signal.
double misfit(const TrackProblem& problem, const Solution& solution, double noises,
              double signals) {
  double worst = 0.0;
  for (std::size_t c = 0; c < problem.channels(); ++c) {
    const std::vector<double> errors = problem.errors(solution, c);
    const double limit = noises * robust_white_sigma(errors) + signals * problem.signal(c);
    worst = std::max(worst, noise_level(errors, 0.0).sigma / limit);
  }
  return worst;
}

bool is_lost(const TrackProblem& problem, const Solution& solution) {
  return misfit(problem, solution, 3.0, 0.05) > 1.0;
}

bool leaves_only_noise(const TrackProblem& problem, const Solution& solution) {
  return misfit(problem, solution, 1.3, 1e-4) <= 1.0;
}

// The rows before an error in the initial state has grown a thousandfold. Beyond them the motion is
// chaotic, and no start can be found that follows it.
std::size_t predictable_rows(const TrackProblem& problem, const Solution& solution) {
  constexpr double kMostGrowth = 1e3;
  for (Eigen::Index i = 0; i < solution.jacobian.rows(); ++i) {
    const auto point = static_cast<std::size_t>(i);
    for (std::size_t symbol = 0; symbol < problem.treatments().size(); ++symbol) {
      if (problem.treatments()[symbol] != Treatment::initial) continue;
      const double growth = solution.jacobian(i, static_cast<Eigen::Index>(symbol)) *
                            problem.sigmas[point % problem.channels()];
      if (std::abs(growth) > kMostGrowth) return point / problem.channels();
    }
  }
  return problem.rows_of(solution);
}

Attempt lengthen(const TrackProblem& problem, Solution solution, bool stop_when_lost) {
  constexpr std::size_t kFinestStep = 32;  // Parts of the rows fitted so far.
  const std::size_t all = problem.track().time_s.size();
  std::size_t rows = problem.rows_of(solution);
  for (std::size_t step = rows / 2; rows < all;) {
    const std::size_t wanted = std::min(all, rows + step);
    auto longer = problem.solve(solution.parameters, wanted, kStageOptions);
    if (!longer) return {std::move(solution), false};
    // A long step may have ended in a false minimum, such as an impact in place of a near miss.
    if (step > 1 + rows / kFinestStep && leaves_only_noise(problem, solution) &&
        !leaves_only_noise(problem, *longer)) {
      step /= 2;
      continue;
    }
    if (const std::size_t predictable = predictable_rows(problem, *longer);
        predictable < wanted && !is_lost(problem, solution)) {
      auto last = problem.solve(solution.parameters, std::max(rows, predictable), kStageOptions);
      if (last && !is_lost(problem, *last)) return {std::move(*last), true};
    }
    if (stop_when_lost && is_lost(problem, *longer)) return {std::move(solution), false};
    solution = std::move(*longer);
    rows = wanted;
    step = std::min(2 * step, rows / 2);
  }
  return {std::move(solution), true};
}

// A later guess must be clearly better, since the earlier ones are the likelier.
bool is_better(const Attempt& later, const Attempt& earlier) {
  constexpr double kClearly = 0.8;
  if (later.finished != earlier.finished) return later.finished;
  const Eigen::Index points = later.solution.residuals.size();
  const Eigen::Index earlier_points = earlier.solution.residuals.size();
  if (!later.finished && points != earlier_points) return points > earlier_points;
  return later.solution.chi_square() / static_cast<double>(points) <
         kClearly * earlier.solution.chi_square() / static_cast<double>(earlier_points);
}

std::optional<Solution> best_of(const TrackProblem& problem,
                                const std::vector<std::vector<double>>& guesses) {
  const std::size_t rows = std::min(kFirstRows, problem.track().time_s.size());
  std::optional<Attempt> best;
  for (const std::vector<double>& guess : guesses) {
    auto first = problem.solve(problem.parameters_at(guess), rows, kStageOptions);
    if (!first) continue;
    Attempt attempt = lengthen(problem, std::move(*first), true);
    if (!best || is_better(attempt, *best)) best = std::move(attempt);
    if (best->finished && leaves_only_noise(problem, best->solution)) break;
  }
  if (!best) return std::nullopt;
  // A model that cannot follow the track is still judged on all of it.
  if (!best->finished) best = lengthen(problem, std::move(best->solution), false);
  if (!best->finished) return std::nullopt;
  return std::move(best->solution);
}

// Kinks in the motion itself passed for spikes at first; now the model tells them apart.
void set_outliers_aside(TrackProblem& problem, const Solution& solution) {
  constexpr double kSigmas = 4.0;
  const std::size_t rows = problem.rows_of(solution);
  const MeasuredTrack& track = problem.track();
  Eigen::VectorXd predicted;
  problem.predict(solution.parameters, std::span(track.time_s).first(rows), predicted, nullptr);
  for (std::size_t c = 0; c < problem.channels(); ++c) {
    const double least =
        std::max(problem.allowance(c), kSigmas * noise_level(problem.errors(solution, c), 0).sigma);
    std::vector<std::optional<double>> errors(track.time_s.size());
    for (std::size_t row = 0; row < rows; ++row) {
      const auto index = static_cast<Eigen::Index>(row * problem.channels() + c);
      if (track.channels[c].values[row]) errors[row] = problem.error(c, row, predicted[index]);
    }
    problem.set_aside[c] = find_spikes(track.time_s, errors, least);
    for (std::size_t row = 0; row < rows; ++row) {
      if (std::abs(errors[row].value_or(0.0)) <= least) problem.set_aside[c][row] = false;
    }
  }
}

std::vector<NoiseLevel> noise_of(const TrackProblem& problem, const Solution& solution) {
  const double spent = parameters_spent(covariance_of(solution), solution.parameters);
  std::vector<NoiseLevel> noise;
  for (std::size_t c = 0; c < problem.channels(); ++c) {
    noise.push_back(
        noise_level(problem.errors(solution, c), spent / static_cast<double>(problem.channels())));
  }
  return noise;
}

}  // namespace

std::optional<TrackFit> fit_in_stages(TrackProblem& problem,
                                      const std::vector<std::vector<double>>& guesses) {
  constexpr int kReweightings = 2;
  constexpr double kLeastSigmaShare = 1e-5;  // Of the signal: a simulated track has no noise.
  std::optional<Solution> solution = best_of(problem, guesses);
  if (solution) solution->parameters = problem.loosened(solution->parameters);
  for (int round = 0; solution && round < kReweightings; ++round) {
    const std::vector<NoiseLevel> noise = noise_of(problem, *solution);
    set_outliers_aside(problem, *solution);
    for (std::size_t c = 0; c < problem.channels(); ++c) {
      const double least = problem.track().from_picture ? problem.allowance(c)
                                                        : kLeastSigmaShare * problem.signal(c);
      problem.sigmas[c] = std::max(noise[c].effective_sigma(), least);
    }
    solution = problem.solve(solution->parameters, problem.rows_of(*solution), kFinalOptions);
  }
  if (!solution) return std::nullopt;
  std::vector<NoiseLevel> noise = noise_of(problem, *solution);
  return TrackFit{std::move(*solution), std::move(noise)};
}

}  // namespace slipfit
