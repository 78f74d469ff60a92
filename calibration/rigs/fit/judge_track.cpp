#include "calibration/rigs/fit/judge_track.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/input_error.h"
#include "base/text.h"
#include "calibration/inference/distributions.h"
#include "calibration/inference/estimate.h"
#include "calibration/inference/verdict.h"
#include "calibration/rigs/fit/profile.h"
#include "calibration/rigs/fit/track_curves.h"
#include "calibration/solver/covariance.h"

namespace slipfit {
namespace {

class Judge {
 public:
  Judge(const ModelDefinition& model, const TrackProblem& problem, const TrackFit& fit)
      : model_(model),
        problem_(problem),
        fit_(fit),
        parameters_(fit.solution.parameters),
        covariance_(covariance_of(fit.solution)),
        rows_(problem.rows_of(fit.solution)),
        end_s_(problem.track().time_s[rows_ - 1]) {}

  JudgedTrack judge(const std::vector<std::size_t>& wanted) && {
    LaunchResult& launch = result_.launch;
    launch.source = problem_.track().source;
    launch.time_s = problem_.track().time_s;
    launch.channels = fitted_channels(problem_, fit_);
    launch.curves = fitted_curves(problem_, fit_, covariance_);
    result_.findings = problem_.track().findings;
    for (std::size_t i = 0; i < model_.symbols.size(); ++i) u_.push_back(covariance_.u(i));
    for (const std::size_t i : wanted) u_[i] = profiled_u(problem_, fit_.solution, covariance_, i);
    add_estimates(wanted);
    note_assumed();
    note_outliers();
    const bool is_determined = check_determined(wanted);
    follow_motion();
    const bool inputs_agree = check_inputs();
    check_patterns();
    check_forecast();
    launch.verdict = inputs_agree ? verdict_from(result_.checks) : Verdict::inconsistent;
    if (launch.verdict == Verdict::consistent && !is_determined) {
      launch.verdict = Verdict::inconclusive;
    }
    return std::move(result_);
  }

 private:
  // Whether it is known from outside the track.
  bool is_input(std::size_t i) const {
    if (parameters_[i].fixed) return false;
    return i >= model_.symbols.size() || problem_.treatments()[i] == Treatment::held ||
           problem_.treatments()[i] == Treatment::assumed;
  }

  void add_finding(Finding finding) {
    finding.source = problem_.track().source;
    result_.findings.push_back(std::move(finding));
  }

  std::string subject_of(std::size_t channel) const {
    const TrackChannel& measured = problem_.track().channels[channel];
    return fmt::format("{} ({})", measured.name, measured.unit);
  }

  TrackValue track_value(std::size_t symbol) const {
    TrackValue value{symbol, parameters_[symbol].value};
    double own_variance = std::pow(u_[symbol], 2);
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (!is_input(i)) continue;
      const bool is_symbol = i < model_.symbols.size();
      const bool is_angle = i == model_.symbols.size() + kAngleZero;
      value.shared.push_back(
          {.input = parameters_[i].name,
           .unit = std::string(is_symbol  ? model_.symbols[i].unit
                               : is_angle ? "rad"
                                          : ""),
           .value = parameters_[i].prior->mean,
           .u = parameters_[i].prior->u,
           .contribution = prior_contribution(covariance_, parameters_, symbol, i),
           .u_is_default = !is_symbol || !problem_.settings().stated_u[i],
           .belongs_to_rig = true});
      own_variance -= std::pow(value.shared.back().contribution, 2);
    }
    constexpr double kLeastOwnShare = 1e-4;  // Rounding must not take it to zero.
    value.u_own = std::max(std::sqrt(std::max(own_variance, 0.0)), kLeastOwnShare * u_[symbol]);
    value.degrees_of_freedom =
        std::ranges::min(fit_.noise, {}, &NoiseLevel::degrees_of_freedom).degrees_of_freedom;
    return value;
  }

  void add_estimates(std::vector<std::size_t> symbols) {
    for (const std::size_t symbol : symbols) result_.wanted.push_back(track_value(symbol));
    result_.launch.u_own = result_.wanted.front().u_own;
    for (std::size_t i = 0; i < model_.symbols.size(); ++i) {
      if (problem_.treatments()[i] == Treatment::initial) symbols.push_back(i);
    }
    for (const std::size_t symbol : symbols) {
      const TrackValue value = track_value(symbol);
      const VariancePart own[] = {{value.u_own, value.degrees_of_freedom}};
      const double u = u_[symbol];
      result_.launch.parameters.push_back(estimate_of(model_.symbols[symbol], value.value, u,
                                                      effective_degrees_of_freedom(u, own)));
    }
  }

  void note_assumed() {
    std::vector<std::string> assumed;
    for (std::size_t i = 0; i < model_.symbols.size(); ++i) {
      if (problem_.treatments()[i] != Treatment::assumed) continue;
      const Symbol& symbol = model_.symbols[i];
      assumed.emplace_back(
          trimmed(fmt::format("{} = {:g} {}", symbol.name, symbol.fallback, symbol.unit)));
    }
    if (assumed.empty()) return;
    add_finding({.kind = FindingKind::assumed_values, .subject = joined(assumed, ", ")});
  }

  void note_outliers() {
    for (std::size_t c = 0; c < problem_.channels(); ++c) {
      const Channel& channel = result_.launch.channels[c];
      Finding finding{.kind = FindingKind::outlier, .subject = subject_of(c)};
      for (std::size_t row = 0; row < rows_; ++row) {
        if (!channel.set_aside[row]) continue;
        finding.frames.push_back(problem_.track().frames[row]);
        double& largest = finding.figures["largest_residual"];
        largest = std::max(largest, std::abs(*channel.measured[row] - *channel.model[row]));
      }
      if (!finding.frames.empty()) add_finding(std::move(finding));
    }
  }

  bool check_determined(const std::vector<std::size_t>& wanted) {
    constexpr double kWidestShare = 0.4;  // The 95 % interval then nearly reaches zero.
    std::vector<std::string> names;
    for (const std::size_t i : wanted) {
      const double size = size_of(model_.symbols[i], parameters_[i].value);
      if (!(u_[i] <= kWidestShare * size)) names.push_back(parameters_[i].name);
    }
    if (names.empty()) return true;
    add_finding({.kind = FindingKind::undetermined, .subject = joined(names, ", ")});
    return false;
  }

  // Adds the fitted motion's events and forces.
  void follow_motion() {
    moving_until_s_ = end_s_;
    if (rows_ < problem_.track().time_s.size()) {
      add_finding(
          {.kind = FindingKind::model_ends, .figures = {{"time_s", end_s_}}, .subject = "chaos"});
    }
    Settings fitted = problem_.settings();
    for (std::size_t i = 0; i < model_.symbols.size(); ++i) {
      if (!parameters_[i].fixed) fitted.numbers[i] = parameters_[i].value;
    }
    if (const auto duration = find_symbol(fitted.symbols, "T")) fitted.numbers[*duration] = end_s_;
    Simulated run;
    try {
      run = model_.simulate(fitted);
    } catch (const InputError&) {
      return;  // A fitted start whose balls overlap by a hair has no events to show.
    }
    moving_until_s_ = std::min(end_s_, run.end_s);
    add_events_and_forces(model_, run, end_s_, result_.launch);
    if (!run.breakdown || run.breakdown->time_s >= end_s_) return;
    result_.breakdown = {.kind = FindingKind::model_ends,
                         .figures = {{"time_s", run.breakdown->time_s}},
                         .subject = run.breakdown->name,
                         .source = problem_.track().source};
  }

  // False if the fit had to move a stated value far beyond its uncertainty.
  bool check_inputs() {
    constexpr double kLimit = 4.0;
    bool agree = true;
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      const Parameter& p = parameters_[i];
      const bool is_assumed =
          i < model_.symbols.size() && problem_.treatments()[i] == Treatment::assumed;
      if (!is_input(i) || is_assumed || std::abs(p.value - p.prior->mean) <= kLimit * p.prior->u) {
        continue;
      }
      agree = false;
      add_finding({.kind = FindingKind::wrong_input,
                   .figures = {{"set_to", p.prior->mean}, {"moved_to", p.value}},
                   .subject = p.name});
    }
    return agree;
  }

  void check_patterns() {
    const double spent = parameters_spent(covariance_, parameters_);
    for (std::size_t c = 0; c < problem_.channels(); ++c) {
      Check check =
          check_residual_pattern(problem_.errors(fit_.solution, c),
                                 {.parameters = spent / static_cast<double>(problem_.channels()),
                                  .allowance = problem_.allowance(c),
                                  .signal = problem_.signal(c)});
      check.unit = problem_.track().channels[c].unit;
      if (check.outcome == CheckOutcome::failed) {
        add_finding({.kind = FindingKind::unexplained,
                     .figures = {{"rms", check.measured}, {"expected", check.u_validation}},
                     .subject = subject_of(c)});
      }
      result_.checks.push_back(std::move(check));
    }
  }

  // Fits the first two thirds of the motion alone, and compares its forecast with the rest.
  void check_forecast() {
    constexpr std::size_t kLeastRows = 12;
    constexpr double kLimit = 3.0;
    constexpr double kUsefulShare = 0.1;  // Of the signal.
    const std::vector<double>& time_s = problem_.track().time_s;
    const auto known = static_cast<std::size_t>(
        std::ranges::lower_bound(time_s, moving_until_s_ * 2.0 / 3.0) - time_s.begin());
    if (known < kLeastRows) return;
    const auto early = problem_.solve(parameters_, known, {.max_iterations = 30});
    const auto whole =
        early ? problem_.solve(early->parameters, rows_, {.max_iterations = 0}) : std::nullopt;
    if (!whole) return;
    const Covariance covariance = covariance_of(*early);

    std::optional<Check> worst;
    for (std::size_t c = 0; c < problem_.channels(); ++c) {
      const std::vector<double> errors = problem_.errors(*whole, c, known);
      if (errors.empty()) continue;
      double band_variance = 0.0;
      for (std::size_t row = known; row < rows_; ++row) {
        const auto index = static_cast<Eigen::Index>(row * problem_.channels() + c);
        const double u = covariance.u_of(whole->jacobian.row(index)) * problem_.sigmas[c];
        band_variance += u * u / static_cast<double>(errors.size());
      }
      const double noise = noise_level(problem_.errors(*early, c), 0.0).sigma;
      const Check check = judged(
          {.kind = CheckKind::forecast,
           .unit = problem_.track().channels[c].unit,
           .model = noise_level(errors, 0.0).sigma,
           .u_validation = std::hypot(noise, problem_.allowance(c), std::sqrt(band_variance))},
          kLimit, kUsefulShare * problem_.signal(c));
      if (!worst || check.model / check.u_validation > worst->model / worst->u_validation) {
        worst = check;
      }
    }
    if (worst) result_.checks.push_back(*worst);
  }

  const ModelDefinition& model_;
  const TrackProblem& problem_;
  const TrackFit& fit_;
  const std::vector<Parameter>& parameters_;
  Covariance covariance_;
  std::vector<double> u_;  // Of each symbol.
  std::size_t rows_;
  double end_s_;
  double moving_until_s_ = 0.0;
  JudgedTrack result_;
};

}  // namespace

Estimate estimate_of(const Symbol& symbol, double value, double u, double degrees_of_freedom) {
  Estimate estimate =
      bounded_below(make_estimate(std::string(symbol.name), std::string(symbol.unit), value,
                                  std::min(u, symbol.most - symbol.least), degrees_of_freedom),
                    symbol.least);
  estimate.high95 = std::min(estimate.high95, symbol.most);
  return estimate;
}

JudgedTrack judge_track(const ModelDefinition& model, const TrackProblem& problem,
                        const TrackFit& fit, const std::vector<std::size_t>& wanted) {
  return Judge(model, problem, fit).judge(wanted);
}

}  // namespace slipfit
