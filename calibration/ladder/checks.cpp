#include "calibration/ladder/checks.h"

#include <algorithm>
#include <cmath>

#include "calibration/inference/distributions.h"
#include "calibration/inference/verdict.h"

namespace slipfit {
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
  Ladder<double> frictionless = stated_ladder(*samples.launch, 0.0);
  frictionless.push_rad_s = fit.value(Slot::push);
  const FastestFall fastest(frictionless);
  const double scale = samples.launch->rig.ruler.scale.value;
  std::vector<Passage> passages;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double moved_m = scale * (samples[i].displacement_m - fit.value(Slot::offset));
    if (fit.assumptions.set_aside[i] || moved_m < kFirstShare * samples.travel_m) continue;
    passages.push_back({repaired_time_s(samples, fit.assumptions.drops, samples[i].time_s), moved_m,
                        fastest.time_s(moved_m)});
  }
  return passages;
}

// Of a speed against its limit: the scale, the rate, and the angle's effect on the energy.
double relative_speed_u(const Samples& samples) {
  constexpr double kOtherInputs = 0.005;
  const std::vector<Parameter> stated = stated_parameters(*samples.launch);
  const std::optional<Prior>& bend = stated[Slot::optical_bend].prior;
  double u = std::hypot(kOtherInputs, bend ? 2.0 * bend->u * samples.travel_m : 0.0);
  for (const std::size_t slot :
       {Slot::ruler_scale, Slot::optical_scale, Slot::rate_ratio, Slot::start}) {
    if (stated[slot].prior) u = std::hypot(u, stated[slot].prior->u / stated[slot].value);
  }
  return u;
}

// The measured displacement at a repaired time: the model's, less the residual between the samples
// on either side. The model only supplies the curvature.
std::optional<double> measured_at(const Samples& samples, const LaunchFit& fit, double time_s,
                                  double readout_share) {
  const std::vector<double> values = values_of(fit.parameters());
  const LadderMotion<double> motion(fitted_ladder(samples, fit), kLadderFitAccuracy);
  const double wanted_s = true_time_s<double>(values, time_s, readout_share);
  const auto model_m = [&](double true_s) {
    return measured_displacement_m<double>(values, motion.xi_m(true_s) - motion.xi_m(0.0));
  };
  std::optional<std::pair<double, double>> before;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (fit.assumptions.set_aside[i]) continue;
    const double true_s = true_time_s<double>(
        values, repaired_time_s(samples, fit.assumptions.drops, samples[i].time_s),
        samples[i].readout_share);
    const double excess_m = samples[i].displacement_m - model_m(true_s);
    if (true_s > wanted_s) {
      if (!before) break;
      const double share = (wanted_s - before->first) / (true_s - before->first);
      return model_m(wanted_s) + std::lerp(before->second, excess_m, share);
    }
    before = {true_s, excess_m};
  }
  return std::nullopt;
}

// Next to dropped frames, the LED may have switched at any time within them.
double led_u_s(const Samples& samples, std::span<const Drop> drops, double time_s, double u_s) {
  constexpr double kLeastFrames = 0.1;  // The LED's fade and exposure are known no better.
  u_s = std::max(u_s, kLeastFrames * samples.period_s);
  for (const Drop& drop : drops) {
    const double since = (time_s - drop.after_s) / samples.period_s;
    if (since > -1.0 && since < 1.0 + std::max(1, -drop.frames)) {
      u_s = std::hypot(u_s, drop.frames * samples.period_s / 2.0);
    }
  }
  return u_s;
}

}  // namespace

Check check_speed(const Samples& samples, const LaunchFit& fit) {
  constexpr double kSigmas = 4.0;  // The worst of many stretches is taken.
  const std::vector<Passage> passages = passages_of(samples, fit);
  const double noise_m = std::sqrt(2.0) * point_sigma_m(samples, fit);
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

std::optional<DetachmentChecks> check_detachment(const Samples& samples, const LaunchFit& fit,
                                                 double chance) {
  constexpr double kUsefulShare = 0.1;  // Of the time, or of the way, to the detachment.
  const LaunchTrack& track = samples.launch->track;
  if (!track.detachment) return std::nullopt;
  const ContactTime& led = *track.detachment;
  const double stated_s = led.time_s - clock_origin_s(track);
  const double time_s = repaired_time_s(samples, fit.assumptions.drops, stated_s);
  const std::optional<Prediction> prediction = predict_detachment(
      samples.launch->rig, fit.assumptions.law, fit.parameters(), time_s, led.readout_share);
  if (!prediction) return std::nullopt;

  const double limit = normal_quantile(1.0 - chance / 2.0);
  const double u_s = led_u_s(samples, fit.assumptions.drops, stated_s, led.u_s);
  const double measured_s =
      true_time_s<double>(values_of(fit.parameters()), time_s, led.readout_share);
  const double late_s = prediction->values[0];
  const Check time{
      .kind = CheckKind::detachment_time,
      .unit = "s",
      .measured = measured_s,
      .model = measured_s + late_s,
      .u_validation = std::hypot(u_s, fit.covariance.u_of(prediction->gradients.row(0)))};
  DetachmentChecks checks{.time = judged(time, limit, kUsefulShare * time.model),
                          .mu_shift = -late_s / prediction->gradients(0, Slot::mu)};

  const std::optional<double> measured_m = measured_at(samples, fit, time_s, led.readout_share);
  if (!measured_m) return checks;
  const LadderMotion<double> motion(fitted_ladder(samples, fit), kLadderFitAccuracy);
  const double rest_m = stated_rest_m(*samples.launch);
  const double point_m = std::hypot(point_sigma_m(samples, fit), kOpticalAllowanceM / 2.0);
  const Check position{
      .kind = CheckKind::detachment_position,
      .unit = "m",
      .measured = rest_m + *measured_m,
      .model = rest_m + prediction->values[1],
      .u_validation = std::hypot(u_s * motion.speed_m_s(time.model), point_m,
                                 fit.covariance.u_of(prediction->gradients.row(1)))};
  checks.position = judged(position, limit, kUsefulShare * prediction->values[1]);
  return checks;
}

}  // namespace slipfit
