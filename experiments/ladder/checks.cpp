#include "experiments/ladder/checks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "calibration/inference/distributions.h"
#include "calibration/inference/verdict.h"
#include "experiments/ladder/parameters.h"

namespace slipfit::ladder {
namespace {

// The least time in which the body reaches each displacement: without friction, and keeping its
// top speed once it has it.
class FastestFall {
 public:
  explicit FastestFall(const Ladder<double>& frictionless) {
    constexpr int kNodes = 200;
    const LadderMotion<double> motion(frictionless, kLadderFitAccuracy);
    step_s_ = motion.end().time_s / kNodes;
    for (int i = 0; i <= kNodes && motion.speed_m_s(i * step_s_) >= top_m_s_; ++i) {
      top_m_s_ = motion.speed_m_s(i * step_s_);
      moved_m_.push_back(motion.xi_m(i * step_s_) - motion.xi_m(0.0));
    }
  }

  [[nodiscard]] double time_s(double moved_m) const {
    const auto after = std::ranges::upper_bound(moved_m_, std::max(moved_m, 0.0));
    const double before_s = static_cast<double>(after - moved_m_.begin() - 1) * step_s_;
    const double speed_m_s = after == moved_m_.end() ? top_m_s_ : (after[0] - after[-1]) / step_s_;
    return before_s + (moved_m - after[-1]) / speed_m_s;
  }

 private:
  double step_s_ = 0.0;
  double top_m_s_ = 0.0;
  std::vector<double> moved_m_;
};

struct Passage {
  double time_s = 0.0;
  double moved_m = 0.0;
  double fastest_s = 0.0;
};

std::vector<Passage> passages_of(const Samples& samples, const LaunchFit& fit) {
  // Nearer to rest, the limit depends too much on where exactly the rest was.
  constexpr double kFirstShare = 0.15;
  const Problem& problem = *samples.problem;
  Ladder<double> frictionless = stated_ladder(problem.settings, 0.0);
  frictionless.push_rad_s = fit.value(problem.slot("omega0"));
  const FastestFall fastest(frictionless);
  const double scale = problem.rig.ruler.scale.value;
  std::vector<Passage> passages;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double moved_m = scale * (samples[i].value - fit.value(Instrument::offset));
    if (fit.repairs.is_outlier[i] || moved_m < kFirstShare * samples.problem->scales[0].range)
      continue;
    passages.push_back({repaired(problem, fit.repairs.drops, samples.instants[i]).time_s, moved_m,
                        fastest.time_s(moved_m)});
  }
  return passages;
}

// Of a speed against its limit: the scale, the rate, and the angle's effect on the energy.
double relative_speed_u(const Samples& samples) {
  constexpr double kOtherInputs = 0.005;
  const std::vector<Parameter>& stated = samples.problem->stated;
  const std::optional<Prior>& bend = stated[Instrument::optical_bend].prior;
  double u =
      std::hypot(kOtherInputs, bend ? 2.0 * bend->u * samples.problem->scales[0].range : 0.0);
  for (const std::size_t slot :
       std::array<std::size_t, 4>{Instrument::ruler_scale, Instrument::optical_scale,
                                  Instrument::rate_ratio, start_slot(*samples.problem)}) {
    if (stated[slot].prior) u = std::hypot(u, stated[slot].prior->u / stated[slot].value);
  }
  return u;
}

// What was read at a true time: the model's reading, less the residual between the samples on
// either side. The model only supplies the curvature.
std::optional<double> measured_at(const Samples& samples, const LaunchFit& fit, double time_s) {
  std::vector<Instant> instants{{}, {}, instant_at(fit.parameters(), time_s)};
  std::optional<std::size_t> before;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (fit.repairs.is_outlier[i]) continue;
    instants[0] = std::exchange(instants[1],
                                repaired(*samples.problem, fit.repairs.drops, samples.instants[i]));
    const double after_s = true_time_s(fit.parameters(), instants[1]);
    if (after_s <= time_s) {
      before = i;
      continue;
    }
    Eigen::VectorXd model;
    if (!before || !predict_readings(*samples.problem, fit.parameters(), instants, model, nullptr))
      break;
    const double before_s = true_time_s(fit.parameters(), instants[0]);
    return model[2] + std::lerp(samples[*before].value - model[0], samples[i].value - model[1],
                                (time_s - before_s) / (after_s - before_s));
  }
  return std::nullopt;
}

// Next to dropped frames, the LED may have switched at any time within them.
double led_u_s(const Samples& samples, std::span<const Drop> drops, double time_s, double u_s) {
  constexpr double kMinFrames = 0.1;  // The LED's fade and exposure are known no better.
  u_s = std::max(u_s, kMinFrames * samples.problem->period_s);
  for (const Drop& drop : drops) {
    const double since = (time_s - drop.after_s) / samples.problem->period_s;
    if (since > -1.0 && since < 1.0 + std::max(1, -drop.frames)) {
      u_s = std::hypot(u_s, drop.frames * samples.problem->period_s / 2.0);
    }
  }
  return u_s;
}

bool detachment_time(const Values<Dual>& s, Dual& time_s) {
  const auto motion = fall_of(s);
  const auto detachment = motion ? motion->detachment() : std::nullopt;
  if (detachment) time_s = detachment->time_s;
  return detachment.has_value();
}

// The ball's place at LED 2's moment, which does not depend on the frame rate.
std::optional<Check> position_check(const Validation& validation, const Linearised& detachment,
                                    double measured_s, double u_s) {
  const Problem& problem = validation.problem();
  const LaunchFit& fit = validation.fit;
  const std::optional<double> measured_m = measured_at(validation.samples, fit, measured_s);
  const Instant instant = instant_at(fit.parameters(), detachment.value);
  Eigen::VectorXd model_m;
  Eigen::MatrixXd jacobian;
  if (!measured_m ||
      !predict_readings(problem, fit.parameters(), {&instant, 1}, model_m, &jacobian)) {
    return std::nullopt;
  }
  const Eigen::VectorXd clock = true_time_gradient(fit.parameters(), instant);
  const double speed_m_s = jacobian(0, Instrument::release) / clock[Instrument::release];
  const Eigen::VectorXd gradient =
      jacobian.row(0).transpose() + speed_m_s * (detachment.gradient - clock);
  const ChannelScale& scale = problem.scales[0];
  const double point_m = std::hypot(point_sigma(validation.samples, fit, 0), scale.allowance / 2.0);
  return Check{.kind = CheckKind::detachment_position,
               .unit = "m",
               .measured = scale.origin + *measured_m,
               .model = scale.origin + model_m[0],
               .u_validation = std::hypot(u_s * speed_m_s, point_m, fit.covariance.u_of(gradient))};
}

// The time and the place fail together, for one cause, so only the first gets a finding.
void add_detachment_finding(Validation& validation) {
  const auto failed = std::ranges::find_if(validation.checks, [](const Check& check) {
    return check.outcome == CheckOutcome::failed && (check.kind == CheckKind::detachment_time ||
                                                     check.kind == CheckKind::detachment_position);
  });
  if (failed == validation.checks.end()) return;
  const std::string unit = failed->unit == "m" ? "mm" : "s";
  const double factor = failed->unit == "m" ? 1e3 : 1.0;
  validation.findings.push_back({.kind = FindingKind::detachment,
                                 .figures = {{"measured_" + unit, factor * failed->measured},
                                             {"predicted_" + unit, factor * failed->model},
                                             {"u_" + unit, factor * failed->u_validation}}});
}

void check_detachment(Validation& validation, double significance) {
  constexpr double kUsefulShare = 0.1;  // Of the time, or of the way, to the detachment.
  const Problem& problem = validation.problem();
  const LaunchFit& fit = validation.fit;
  const TimedEvent* led = problem.measurement.event(kDetachment);
  if (led == nullptr) return;
  const Linearised predicted = linearised(problem, {.formula = detachment_time}, fit.parameters());
  if (std::isnan(predicted.value)) return;

  const double stated_s = led->time_s - problem.origin_s;
  const Instant instant = repaired(problem, fit.repairs.drops, {stated_s, led->readout_share});
  const double measured_s = true_time_s(fit.parameters(), instant);
  const Eigen::VectorXd lateness =
      predicted.gradient - true_time_gradient(fit.parameters(), instant);
  const double u_s = led_u_s(validation.samples, fit.repairs.drops, stated_s, led->u_s);
  const double limit = normal_quantile(1.0 - significance / 2.0);
  const Check time = judged({.kind = CheckKind::detachment_time,
                             .unit = "s",
                             .measured = measured_s,
                             .model = predicted.value,
                             .u_validation = std::hypot(u_s, fit.covariance.u_of(lateness))},
                            limit, kUsefulShare * predicted.value);
  validation.checks.push_back(time);
  if (const auto position = position_check(validation, predicted, measured_s, u_s)) {
    validation.checks.push_back(
        judged(*position, limit, kUsefulShare * (position->model - problem.scales[0].origin)));
  }
  add_detachment_finding(validation);
  // How far mu would have to move to meet LED 2's time.
  const double mu_shift =
      (time.model - time.measured) / lateness[static_cast<Eigen::Index>(problem.slot("mu"))];
  if (time.outcome == CheckOutcome::failed && std::isfinite(mu_shift)) {
    validation.model_u[0] = std::max(validation.model_u[0], rectangular_u(mu_shift));
  }
}

}  // namespace

Check check_speed(const Samples& samples, const LaunchFit& fit) {
  constexpr double kSigmas = 4.0;  // The worst of many stretches is taken.
  const std::vector<Passage> passages = passages_of(samples, fit);
  const double noise_m = std::sqrt(2.0) * point_sigma(samples, fit, 0);
  const double relative_u = relative_speed_u(samples);
  Check worst{.kind = CheckKind::speed_limit, .unit = "m/s"};
  double worst_ratio = 0.0;
  for (std::size_t span = 1; span < passages.size(); span += 1 + span / 4) {
    for (std::size_t i = 0; i + span < passages.size(); ++i) {
      const Passage& from = passages[i];
      const Passage& to = passages[i + span];
      const double way_m = to.moved_m - from.moved_m;
      const double time_s = to.time_s - from.time_s;
      if (!(way_m > 0.0 && time_s > 0.0)) continue;
      const double limit_m_s = way_m / (to.fastest_s - from.fastest_s);
      const double u_m_s = std::hypot(noise_m, relative_u * way_m) / time_s;
      const double ratio = (way_m / time_s - kSigmas * u_m_s) / limit_m_s;
      if (ratio <= worst_ratio) continue;
      worst_ratio = ratio;
      worst.outcome = ratio > 1.0 ? CheckOutcome::failed : CheckOutcome::passed;
      worst.measured = way_m / time_s;
      worst.model = limit_m_s;
      worst.u_validation = u_m_s;
      worst.smallest_seen = kSigmas * u_m_s;
    }
  }
  return worst;
}

void validate_launch(Validation& validation, double significance) {
  // LED 2 is one test, where the hypotheses are many, so it may fail by chance more often.
  constexpr double kSignificanceFactor = 10.0;
  check_detachment(validation, kSignificanceFactor * significance);

  // A fall that is measured too long looks too fast, by half as much; and friction takes about that
  // share of what is left of its way to sticking.
  const Problem& problem = validation.problem();
  const double limit = sticking_mu(stated_ladder(problem.settings, 0.0));
  const double room = std::max(limit - validation.fit.value(problem.slot("mu")), limit / 4.0);
  validation.model_u[0] = std::hypot(
      validation.model_u[0], rectangular_u(problem.measurement.errors.scale_discrepancy * room));
}

}  // namespace slipfit::ladder
