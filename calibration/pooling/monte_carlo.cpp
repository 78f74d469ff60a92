#include "calibration/pooling/monte_carlo.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.h"
#include "base/statistics.h"
#include "calibration/fit/fit_model.h"
#include "calibration/inference/distributions.h"
#include "calibration/inference/random.h"

// Each draw is evaluated twice: by the linear model, and by a refit of the full one. The linear
// draws' distribution is known, by a convolution that assumes no normal or Student shape, so only
// the difference between the two has to be sampled (a control variate), and a few hundred draws do
// the work of many thousands.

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
        headline_(member.linearised(member.problem().headline())),
        residuals_(track_residuals(*member.samples, member.fit.repairs, member.fit.sigmas)),
        own_root_(square_root_of(member.fit.covariance.matrix)) {}

  [[nodiscard]] const Linearised& headline() const { return headline_; }
  [[nodiscard]] double own_u() const { return member_.fit.covariance.u_of(headline_.gradient); }
  [[nodiscard]] const Eigen::MatrixXd& own_root() const { return own_root_; }

  // The headline, if the inputs and the data change so that the linear model moves by `change`.
  [[nodiscard]] std::optional<double> refit(const Eigen::VectorXd& change) const {
    std::vector<Parameter> start = member_.fit.parameters();
    for (Eigen::Index slot = 0; slot < change.size(); ++slot) {
      Parameter& parameter = start[slot];
      parameter.value += change[slot];
      parameter.lower = -HUGE_VAL;  // As in the linear model; the interval is cut later.
      parameter.upper = HUGE_VAL;
      if (parameter.prior) parameter.prior->mean = parameter.value;
    }
    const Eigen::VectorXd target =
        member_.fit.solution.residuals + member_.alone->solution.jacobian * change;
    if (const std::optional<double> value = by_chords(start, target)) return value;
    return by_solver(std::move(start), target);
  }

 private:
  // Gauss-Newton steps with the fit's own Jacobian, which need no derivatives.
  [[nodiscard]] std::optional<double> by_chords(std::vector<Parameter> at,
                                                const Eigen::VectorXd& target) const {
    constexpr int kMaxSteps = 4;
    constexpr double kSettled = 0.1;  // Of the launch's own u.
    const Covariance& covariance = member_.fit.covariance;
    Eigen::VectorXd residuals;
    for (int round = 0; round < kMaxSteps && residuals_(at, residuals, nullptr); ++round) {
      Eigen::VectorXd slope = member_.alone->solution.jacobian.transpose() * (residuals - target);
      for (Eigen::Index slot = 0; slot < slope.size(); ++slot) {
        const std::optional<Prior>& prior = at[slot].prior;
        if (prior) slope[slot] += (at[slot].value - prior->mean) / (prior->u * prior->u);
      }
      const Eigen::VectorXd step = covariance.matrix * slope;
      for (Eigen::Index slot = 0; slot < step.size(); ++slot) at[slot].value -= step[slot];
      if (std::abs(headline_.gradient.dot(step)) < kSettled * own_u()) return value_at(at);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<double> by_solver(std::vector<Parameter> start,
                                                const Eigen::VectorXd& target) const {
    const auto shifted = [&](std::span<const Parameter> at, Eigen::VectorXd& residuals,
                             Eigen::MatrixXd* derivatives) {
      if (!residuals_(at, residuals, derivatives)) return false;
      residuals -= target;
      return true;
    };
    // The linear model may have put the friction where the body stands.
    const Problem& problem = member_.problem();
    for (const double lowering : {1.0, 0.99, 0.97, 0.9}) {
      start[problem.slot(problem.headline().symbol)].value *= lowering;
      const std::optional<Solution> solution =
          solve_least_squares(shifted, start, {.max_iterations = 40, .function_tolerance = 1e-2});
      if (solution) return solution->converged ? value_at(solution->parameters) : std::nullopt;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<double> value_at(std::vector<Parameter> parameters) const {
    for (Parameter& parameter : parameters) parameter.fixed = true;
    const double value =
        linearised(member_.problem(), member_.problem().headline(), parameters).value;
    return std::isnan(value) ? std::nullopt : std::optional(value);
  }

  const JointMember& member_;
  Linearised headline_;
  ResidualFunction residuals_;
  Eigen::MatrixXd own_root_;
};

Draw draw_once(const JointFit& joint, const JointMember& member, const Refitter& refitter,
               const PooledEstimate& pooled, std::uint64_t seed) {
  Random random(seed);
  const Eigen::VectorXd shared =
      joint.covariance_root * normal_draws(random, pooled.gradient.size());
  const Eigen::VectorXd own =
      refitter.own_root() * normal_draws(random, refitter.own_root().cols());
  // The launch stands for the pool, whose own uncertainty is another.
  const double own_scale = pooled.own_u / refitter.own_u();
  const Eigen::VectorXd used = shared(member.inputs);
  const Eigen::VectorXd change = member.sensitivity * used + std::min(own_scale, 1.0) * own;
  Draw draw{pooled.gradient.dot(shared) + own_scale * refitter.headline().gradient.dot(own) +
            pooled.model_u * random.normal()};
  if (const std::optional<double> refitted = refitter.refit(change)) {
    draw.refitted = draw.linear + *refitted -
                    (refitter.headline().value + refitter.headline().gradient.dot(change));
  }
  return draw;
}

}  // namespace

MonteCarloCheck check_by_monte_carlo(const JointFit& joint, std::span<const PoolMember> members,
                                     const PooledEstimate& pooled) {
  // Each launch gets draws in proportion to its weight.
  std::vector<std::vector<std::size_t>> turns(members.size());
  double reached = pooled.mean.weights.front();
  for (std::size_t draw = 0, launch = 0; draw < kDraws; ++draw) {
    while ((static_cast<double>(draw) + 0.5) / kDraws > reached && launch + 1 < members.size()) {
      reached += pooled.mean.weights[++launch];
    }
    turns[launch].push_back(draw);
  }
  std::vector<Draw> draws(kDraws);
  parallel_for(members.size(), [&](std::size_t launch) {
    if (turns[launch].empty()) return;
    const JointMember& member = *members[launch].joint;
    const Refitter refitter(member);
    for (const std::size_t turn : turns[launch]) {
      draws[turn] = draw_once(joint, member, refitter, pooled, turn);
    }
  });

  std::vector<double> linear;
  std::vector<double> refitted;
  for (const Draw& draw : draws) {
    if (!draw.refitted) continue;
    linear.push_back(draw.linear);
    refitted.push_back(*draw.refitted);
  }
  const auto failed = static_cast<int>(kDraws - refitted.size());
  if (refitted.size() < kDraws / 2) {
    return {static_cast<int>(refitted.size()),
            failed,
            pooled.estimate.u,
            pooled.estimate.low95,
            pooled.estimate.high95,
            false};
  }
  const Measurand& headline = members.front().joint->problem().headline();
  const double reach = coverage_factor95(pooled.degrees_of_freedom) * pooled.estimate.u;
  const auto end_at = [&](double probability) {
    const double bend =
        sample_quantile(refitted, probability) - sample_quantile(linear, probability);
    return std::clamp(pooled.estimate.value +
                          quantile_of_sum(pooled.heavy_tails, pooled.normal_u, probability) + bend,
                      headline.least, headline.most);
  };
  MonteCarloCheck check{
      .draws = static_cast<int>(refitted.size()),
      .failed_draws = failed,
      .u = pooled.estimate.u * sample_deviation(refitted) / sample_deviation(linear),
      .low95 = std::min(end_at(0.025), pooled.estimate.value),
      .high95 = std::max(end_at(0.975), pooled.estimate.value)};
  check.agrees = std::max(std::abs(check.low95 - pooled.estimate.low95),
                          std::abs(check.high95 - pooled.estimate.high95)) <= kAgreement * reach;
  return check;
}

}  // namespace slipfit
