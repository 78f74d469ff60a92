#include "calibration/ladder/launch_result.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "calibration/inference/distributions.h"

namespace slipfit {
namespace {

constexpr int kCurveSteps = 120;

std::vector<double> grid_s(double end_s) {
  std::vector<double> times_s;
  for (int i = 0; i <= kCurveSteps; ++i) times_s.push_back(end_s * i / kCurveSteps);
  return times_s;
}

void add_model(LaunchResult& result, const Judgement& judgement, const LaunchFit& fit,
               const LadderMotion<double>& motion) {
  const Samples& samples = judgement.samples;
  const LaunchTrack& track = samples.launch->track;
  const std::vector<double> values = values_of(fit.parameters());
  const auto since_release_s = [&](double time_s, double readout_share) {
    const double repaired_s =
        repaired_time_s(samples, fit.assumptions.drops, time_s - clock_origin_s(track));
    return true_time_s<double>(values, repaired_s, readout_share);
  };
  const double rest_m = stated_rest_m(*samples.launch);
  const double noise_m = judgement.candidates.front().fit.noise.sigma;
  Channel& xi = result.channels.front();
  for (std::size_t i = 0; i < track.points.size(); ++i) {
    const double time_s = since_release_s(track.points[i].time_s, track.points[i].readout_share);
    result.time_s[i] = time_s;
    if (xi.sigma[i] == 0.0) xi.sigma[i] = noise_m;
    if (time_s > motion.end().time_s) continue;
    xi.model[i] =
        rest_m + measured_displacement_m<double>(values, motion.xi_m(time_s) - motion.xi_m(0.0));
  }
  double squares = 0.0;
  double count = 0.0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::size_t point = samples[i].point;
    xi.set_aside[point] = fit.assumptions.set_aside[i];
    if (xi.set_aside[point] || !xi.model[point]) continue;
    squares += std::pow(*xi.model[point] - *xi.measured[point], 2);
    count += 1.0;
  }
  xi.rms = std::sqrt(squares / std::max(count, 1.0));
  if (track.detachment) {
    result.measured_detachment_s =
        since_release_s(track.detachment->time_s, track.detachment->readout_share);
  }
}

// The band is that of the launch's own fit, in which the rig's inputs were free.
Curve xi_curve(const Judgement& judgement, const LaunchFit& fit,
               const LadderMotion<double>& motion) {
  const LadderLaunch& launch = *judgement.samples.launch;
  Curve curve{.name = "xi", .unit = "m", .time_s = grid_s(motion.end().time_s)};
  const std::vector<double> values = values_of(fit.parameters());
  const double rest_m = stated_rest_m(launch);
  for (const double time_s : curve.time_s) {
    curve.value.push_back(
        rest_m + measured_displacement_m<double>(values, motion.xi_m(time_s) - motion.xi_m(0.0)));
  }
  const LaunchFit& own = judgement.fit;
  if (const std::optional<Prediction> prediction =
          predict_displacements(launch.rig, own.assumptions.law, own.parameters(), curve.time_s)) {
    const double factor = coverage_factor95(own.noise.degrees_of_freedom);
    for (Eigen::Index i = 0; i < prediction->values.size(); ++i) {
      curve.band95.push_back(factor * own.covariance.u_of(prediction->gradients.row(i)));
    }
  }
  return curve;
}

void add_reactions(LaunchResult& result, const LadderMotion<double>& motion) {
  std::vector<double> times_s = grid_s(motion.end().time_s);
  if (const auto detachment = motion.detachment()) {
    times_s.insert(std::ranges::upper_bound(times_s, detachment->time_s), detachment->time_s);
  }
  Curve floor{.name = "N1", .unit = "N"};
  Curve wall{.name = "N2", .unit = "N"};
  for (const double time_s : times_s) {
    const auto reactions = motion.reactions(time_s);
    if (!reactions) continue;
    floor.time_s.push_back(time_s);
    floor.value.push_back(reactions->floor_n);
    wall.value.push_back(std::max(0.0, reactions->wall_n));
  }
  wall.time_s = floor.time_s;
  result.curves.push_back(std::move(floor));
  result.curves.push_back(std::move(wall));
}

// At the stated values and the reference mu. If that holds the body, the curve stays level.
Curve reference_curve(const LadderLaunch& launch, double fitted_end_s) {
  const LadderMotion<double> motion(stated_ladder(launch, launch.rig.reference_mu->value),
                                    kLadderFitAccuracy);
  const bool rests = motion.outcome() == LadderMode::rests;
  Curve curve{.name = "xi_reference",
              .unit = "m",
              .time_s = grid_s(rests ? fitted_end_s : motion.end().time_s)};
  const double rest_m = stated_rest_m(launch);
  for (const double time_s : curve.time_s) {
    curve.value.push_back(rest_m + (motion.xi_m(time_s) - rest_m) / launch.rig.ruler.scale.value);
  }
  return curve;
}

Alternative alternative_of(const Samples& samples, const Candidate& candidate) {
  const LaunchFit& fit = candidate.fit;
  const auto estimate = [&](std::size_t slot) {
    const double factor = slot == Slot::rate_ratio ? 1.0 / samples.period_s : 1.0;
    Estimate result = estimate_of(slot, factor * fit.value(slot), factor * fit.covariance.u(slot),
                                  fit.noise.degrees_of_freedom);
    if (slot >= Slot::first_shared) {
      const BudgetLine input = describe_input(*samples.launch, slot);
      result.symbol = input.input;
      result.unit = input.unit;
    }
    return result;
  };
  Alternative alternative{
      name_of(candidate.suspect), candidate.chi_square, candidate.score, {estimate(Slot::mu)}};
  for (const std::size_t slot : slots_of(candidate.suspect)) {
    alternative.parameters.push_back(estimate(slot));
  }
  return alternative;
}

}  // namespace

LaunchResult unfitted_result(const LadderLaunch& launch) {
  const LaunchTrack& track = launch.track;
  LaunchResult result{.source = track.source, .name = track.name, .pooled = false};
  Channel xi{.name = "xi", .unit = "m"};
  const double rest_m = stated_rest_m(launch);
  for (const TrackPoint& point : track.points) {
    result.time_s.push_back(point.time_s - clock_origin_s(track));
    xi.measured.push_back(point.displacement_m);
    if (point.displacement_m) *xi.measured.back() += rest_m;
    xi.sigma.push_back(point.sigma_m);
  }
  xi.model.resize(track.points.size());
  xi.set_aside.resize(track.points.size());
  result.channels.push_back(std::move(xi));
  return result;
}

LaunchResult fitted_result(const Judgement& judgement, const JointMember& member) {
  const LadderLaunch& launch = *judgement.samples.launch;
  const LadderMotion<double> motion(fitted_ladder(judgement.samples, member.fit),
                                    kLadderFitAccuracy);
  LaunchResult result = unfitted_result(launch);
  result.verdict = judgement.verdict;
  result.u_own = std::hypot(member.fit.covariance.u(Slot::mu), judgement.model_u);
  add_model(result, judgement, member.fit, motion);
  result.curves.push_back(xi_curve(judgement, member.fit, motion));
  add_reactions(result, motion);
  if (launch.rig.reference_mu)
    result.curves.push_back(reference_curve(launch, motion.end().time_s));
  if (const auto detachment = motion.detachment()) {
    result.events.push_back({"detachment", detachment->time_s});
  }
  if (motion.outcome() == LadderMode::lands)
    result.events.push_back({"landing", motion.end().time_s});
  for (const Candidate& candidate : judgement.candidates) {
    result.suspects.push_back(alternative_of(judgement.samples, candidate));
  }
  return result;
}

}  // namespace slipfit
