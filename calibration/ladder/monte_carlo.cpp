#include "calibration/ladder/monte_carlo.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.h"
#include "base/statistics.h"
#include "calibration/inference/distributions.h"
#include "calibration/inference/random.h"

// Each draw is evaluated twice: by the linear model, and by a refit of the full one. The linear
// draws' distribution is known exactly, so only the difference between the two has to be sampled
// (a control variate), and a few hundred draws do the work of many thousands.

namespace slipfit {
namespace {

constexpr std::size_t kDraws = 200;
constexpr double kAgreement = 0.1;  // Of the interval's half-width, at each end.

struct Draw {
  double linear = 0.0;
  std::optional<double> refitted;
};

Eigen::VectorXd normal_draws(Random& random, Eigen::Index count) {
  Eigen::VectorXd draws(count);
  for (double& draw : draws) draw = random.normal();
  return draws;
}

class Refitter {
 public:
  explicit Refitter(const JointMember& member)
      : member_(member),
        residuals_(track_residuals(*member.samples, member.fit.assumptions, member.fit.sigma_m)),
        own_root_(square_root_of(member.fit.covariance.matrix)) {}

  [[nodiscard]] const Eigen::MatrixXd& own_root() const { return own_root_; }

  // mu, if the inputs and the data change so that the linear model moves by `change`.
  [[nodiscard]] std::optional<double> refit(const Eigen::VectorXd& change) const {
    std::vector<Parameter> start = member_.fit.parameters();
    for (Eigen::Index slot = 0; slot < change.size(); ++slot) {
      Parameter& parameter = start[slot];
      parameter.value += change[slot];
      parameter.lower = -HUGE_VAL;  // As in the linear model; the interval is cut at 0 later.
      if (parameter.prior) parameter.prior->mean = parameter.value;
    }
    const Eigen::VectorXd target = member_.fit.solution.residuals + member_.jacobian * change;
    if (const std::optional<double> mu = by_chords(start, target)) return mu;
    return by_solver(std::move(start), target);
  }

 private:
  // Gauss-Newton steps with the fit's own Jacobian, which need no derivatives.
  [[nodiscard]] std::optional<double> by_chords(std::vector<Parameter> at,
                                                const Eigen::VectorXd& target) const {
    constexpr int kMostSteps = 4;
    constexpr double kSettled = 0.1;  // Of the launch's own u.
    const Covariance& covariance = member_.fit.covariance;
    Eigen::VectorXd residuals;
    for (int round = 0; round < kMostSteps && residuals_(at, residuals, nullptr); ++round) {
      Eigen::VectorXd slope = member_.jacobian.transpose() * (residuals - target);
      for (Eigen::Index slot = 0; slot < slope.size(); ++slot) {
        const std::optional<Prior>& prior = at[slot].prior;
        if (prior) slope[slot] += (at[slot].value - prior->mean) / (prior->u * prior->u);
      }
      const Eigen::VectorXd step = covariance.matrix * slope;
      for (Eigen::Index slot = 0; slot < step.size(); ++slot) at[slot].value -= step[slot];
      if (std::abs(step[Slot::mu]) < kSettled * covariance.u(Slot::mu)) return at[Slot::mu].value;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<double> by_solver(std::vector<Parameter> start,
                                                const Eigen::VectorXd& target) const {
    // The linear model may have put mu where the body stands.
    const LaunchFit& fit = member_.fit;
    const Ladder<double> drawn =
        ladder_of<double>(member_.samples->launch->rig, fit.assumptions.law, values_of(start));
    if (fit.value(Slot::push) == 0.0) {
      const double room = sticking_mu(fitted_ladder(*member_.samples, fit)) - fit.value(Slot::mu);
      const double highest = sticking_mu(drawn) - std::max(room, 0.0) / 2.0;
      start[Slot::mu].value = std::min(start[Slot::mu].value, highest);
    }
    const auto shifted = [&](std::span<const Parameter> at, Eigen::VectorXd& residuals,
                             Eigen::MatrixXd* derivatives) {
      if (!residuals_(at, residuals, derivatives)) return false;
      residuals -= target;
      return true;
    };
    const std::optional<Solution> solution = solve_least_squares(
        shifted, std::move(start), {.max_iterations = 12, .function_tolerance = 1e-2});
    if (!solution) return std::nullopt;
    return solution->parameters[Slot::mu].value;
  }

  const JointMember& member_;
  ResidualFunction residuals_;
  Eigen::MatrixXd own_root_;
};

Draw draw_once(const JointFit& joint, const JointMember& member, const Refitter& refitter,
               const PooledEstimate& mu, std::uint64_t seed) {
  Random random(seed);
  const Eigen::VectorXd shared = joint.covariance_root * normal_draws(random, mu.gradient.size());
  const Eigen::VectorXd own = refitter.own_root() * normal_draws(random, Slot::count);
  // The launch stands for the pool, whose own uncertainty is another.
  const double own_scale = mu.own_u / member.fit.covariance.u(Slot::mu);
  const Eigen::VectorXd used = shared(member.inputs);
  const Eigen::VectorXd change = member.sensitivity * used + std::min(own_scale, 1.0) * own;
  Draw draw{mu.gradient.dot(shared) + own_scale * own[Slot::mu] + mu.model_u * random.normal()};
  if (const std::optional<double> refitted = refitter.refit(change)) {
    draw.refitted = draw.linear + *refitted - (member.fit.value(Slot::mu) + change[Slot::mu]);
  }
  return draw;
}

}  // namespace

std::optional<MonteCarloCheck> check_by_monte_carlo(const JointFit& joint,
                                                    std::span<const PoolMember> members,
                                                    const PooledEstimate& mu) {
  // Each launch gets draws in proportion to its weight.
  std::vector<std::vector<std::size_t>> turns(members.size());
  double reached = mu.pooled.weights.front();
  for (std::size_t draw = 0, launch = 0; draw < kDraws; ++draw) {
    while ((static_cast<double>(draw) + 0.5) / kDraws > reached && launch + 1 < members.size()) {
      reached += mu.pooled.weights[++launch];
    }
    turns[launch].push_back(draw);
  }
  std::vector<Draw> draws(kDraws);
  parallel_for(members.size(), [&](std::size_t launch) {
    if (turns[launch].empty()) return;
    const JointMember& member = *members[launch].joint;
    const Refitter refitter(member);
    for (const std::size_t turn : turns[launch]) {
      draws[turn] = draw_once(joint, member, refitter, mu, turn);
    }
  });

  std::vector<double> linear;
  std::vector<double> refitted;
  for (const Draw& draw : draws) {
    if (!draw.refitted) continue;
    linear.push_back(draw.linear);
    refitted.push_back(*draw.refitted);
  }
  if (refitted.size() < kDraws / 2) return std::nullopt;
  const double reach = coverage_factor95(mu.degrees_of_freedom) * mu.estimate.u;
  const auto end_at = [&](double probability, double side) {
    const double bend =
        sample_quantile(refitted, probability) - sample_quantile(linear, probability);
    return std::max(0.0, mu.estimate.value + side * reach + bend);
  };
  MonteCarloCheck check{.draws = static_cast<int>(refitted.size()),
                        .u = mu.estimate.u * sample_deviation(refitted) / sample_deviation(linear),
                        .low95 = std::min(end_at(0.025, -1.0), mu.estimate.value),
                        .high95 = std::max(end_at(0.975, +1.0), mu.estimate.value)};
  check.agrees = std::max(std::abs(check.low95 - mu.estimate.low95),
                          std::abs(check.high95 - mu.estimate.high95)) <= kAgreement * reach;
  return check;
}

}  // namespace slipfit
