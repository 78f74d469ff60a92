#include "experiments/ladder/fit.h"

#include <algorithm>

#include "base/input_error.h"
#include "experiments/ladder/checks.h"
#include "experiments/ladder/first_guess.h"
#include "experiments/ladder/hypotheses.h"
#include "experiments/ladder/motion_rows.h"
#include "experiments/ladder/parameters.h"

namespace slipfit::ladder {
namespace {

// The channel is the lower ball's displacement from rest.
template <typename T>
bool predict(const Values<T>& s, std::span<const T> times_s, std::vector<T>& values) {
  const auto motion = fall_of(s);
  if (!motion) return false;
  const T rest_m = motion->xi_m(T(0.0));
  values.reserve(times_s.size());
  for (const T& time_s : times_s) values.push_back(motion->xi_m(time_s) - rest_m);
  return true;
}

// Friction's work over the sum of load times slip, at both contacts, until the detachment. The
// weights' own derivatives would only multiply the few per cent by which the friction varies.
bool mean_friction(const Values<Dual>& s, Dual& mean) {
  constexpr int kNodes = 64;
  const Values<double> plain = s.plain();
  const auto motion = fall_of(plain);
  if (!motion) return false;
  const Ladder<Dual> ladder = ladder_of(s);
  const double end_s = motion->detachment().value_or(motion->end()).time_s;
  const double rest_m = motion->xi_m(0.0);
  const LadderBody<double> body = ladder_of(plain).body;
  Dual work(0.0);
  double load = 0.0;
  for (int k = 0; k < kNodes; ++k) {
    const double time_s = end_s * (k + 0.5) / kNodes;
    const auto reactions = motion->reactions(time_s);
    if (!reactions) return false;
    const double rate = motion->rate_rad_s(time_s);
    const Dual floor_slip(motion->speed_m_s(time_s) + body.lower_radius_m * rate);
    const Dual wall_slip((body.length_m * std::sin(motion->phi_rad(time_s)) + body.upper_radius_m) *
                         rate);
    const double floor_weight = reactions->floor_n * floor_slip.a;
    const double wall_weight = reactions->wall_n * wall_slip.a;
    work +=
        floor_weight * ladder.floor.coefficient(floor_slip) *
            s.unevenness.factor(Dual(motion->xi_m(time_s) - rest_m), floor_slip) +
        wall_weight * ladder.wall.coefficient(wall_slip) * s.unevenness.second_factor(wall_slip);
    load += floor_weight + wall_weight;
  }
  mean = work / load;
  return load > 0.0;
}

void adapt(Problem& problem) {
  constexpr double kRodMassU = 0.15;  // Relative. An M5 thread is 21 % lighter than a plain rod.
  Settings& s = problem.settings;
  for (std::size_t i = 0; i < s.symbols.size(); ++i) {
    const Symbol& symbol = s.symbols[i];
    if (!s.given[i] || symbol.name == "mu" || symbol.name == "law") continue;
    throw InputError("--set or --fit", std::string(symbol.name) + " is not for the ladder's fit",
                     symbol.rig_key.empty()
                         ? "Leave it out; --law and --separate-friction choose what is fitted"
                         : "State it as " + std::string(symbol.rig_key));
  }
  if (!std::isnan(s["xi0"])) s.drop("phi0");
  if (!std::isnan(s["m_rod"])) return;
  const double plain_kg = ladder_of<double>(s).body.plain_rod_mass_kg();
  s.suggest("m_rod", plain_kg);
  s.of_rig[index_of(s.symbols, "m_rod")] = {plain_kg, kRodMassU * plain_kg};
}

// The rig's errors are known in millimetres, whatever part of the travel a track covers.
void configure_optics(Problem& problem) {
  // Lens, perspective and highlights bend even a good track by this much.
  constexpr double kAllowanceM = 0.1e-3;
  // A video's highlights and compression drift with the ball; a table's source is unknown, so its
  // own residuals must speak for it.
  constexpr double kVideoDriftM = 0.035e-3;
  constexpr double kTableDriftM = 0.01e-3;
  // Of each term: together they make smooth errors of 0.06 mm RMS, and 0.1 mm at their peaks.
  constexpr double kDistortionU = 0.04e-3;
  const Measurement& measurement = problem.measurement;
  const MeasuredChannel& xi = measurement.channels.front();
  const bool is_video = measurement.event(kRelease) != nullptr ||
                        measurement.errors.scale_u > 0.0 ||
                        std::ranges::max(xi.sigma) > 1.01 * xi.resolution / std::sqrt(12.0);
  const Ladder<double> ladder = ladder_of<double>(problem.settings);
  const double start_m = ladder.body.length_m * std::sin(ladder.angle_rad);
  problem.scales = {{.range = ladder.body.length_m - start_m,  // Until the rod lies flat.
                     .origin = ladder.body.upper_radius_m + start_m,
                     .allowance = kAllowanceM,
                     .drift = is_video ? kVideoDriftM : kTableDriftM}};
  for (std::size_t k = 0; k < kDistortionTerms; ++k) {
    set_input(problem, Instrument::distortion + k, {0.0, kDistortionU, false}, Slot::Scope::run);
  }
  // The travel shows each recording's own scale.
  problem.slots[Instrument::optical_scale].scope = Slot::Scope::recording;
}

void configure(Problem& problem) {
  constexpr double kMinReleaseUFrames = 0.02;
  configure_optics(problem);
  Parameter& release = problem.stated[Instrument::release];
  if (const TimedEvent* led = problem.measurement.event(kRelease)) {
    set_input(problem, Instrument::release,
              {0.0, std::max(led->u_s, kMinReleaseUFrames * problem.period_s), false},
              Slot::Scope::launch);
  } else if (!problem.measurement.starts_after_release) {
    release.lower = -0.5 * problem.period_s;
  }
  release.fixed = problem.stated[Instrument::offset].fixed = false;
  // Masses are known to within more than their size, and a prior is symmetric.
  problem.stated[problem.slot("m_nut")].lower = -HUGE_VAL;

  if (problem.rig.fit.separate_friction) {
    problem.stated[problem.slot("mu2")] = problem.stated[problem.slot("mu")];
    problem.measurands.push_back(measurand_of(problem, problem.slot("mu2")));
  }
  configure_friction(
      problem,
      {.range_m = problem.scales[0].range, .has_second_contact = true, .mean = mean_friction});
  problem.measurands.emplace_back(measurand_of(problem, problem.slot("omega0"))).is_pooled = false;
}

// The landing is told by the ball's place, not by the time, which may be at fault. Returns whether
// any samples were cut.
bool cut_at_landing(Samples& samples, std::span<const Parameter> parameters) {
  // This share of the way is left out, for errors of scale and the blur of the landing's own frame.
  constexpr double kMargin = 0.02;
  const auto motion = fall_of<double>(samples.problem->settings_at(parameters));
  if (!motion || motion->outcome() != LadderMode::lands) return false;
  const double moved_m = (1.0 - kMargin) * (motion->end().xi_m - motion->xi_m(0.0));
  const double last_m =
      parameters[Instrument::offset].value +
      moved_m * (1.0 + parameters[Instrument::optical_bend].value * moved_m) /
          (parameters[Instrument::ruler_scale].value * parameters[Instrument::optical_scale].value);
  const std::vector<double> smooth = median_filtered(samples.all);
  const auto beyond =
      std::find_if(smooth.begin() + 1, smooth.end(), [&](double x) { return x > last_m; });
  if (beyond == smooth.end()) return false;
  samples = samples.head(static_cast<std::size_t>(beyond - smooth.begin()));
  return true;
}

std::optional<LaunchFit> fit_without_gross_errors(const Samples& samples,
                                                  std::vector<Parameter> guess) {
  std::optional<Repairs> repairs =
      samples.size() < kMinSamples ? std::nullopt : gross_errors(samples, guess);
  return repairs ? fit_from_guess(samples, std::move(*repairs), std::move(guess)) : std::nullopt;
}

std::optional<InitialFit> first_fit(std::shared_ptr<const Problem> problem) {
  Samples samples = samples_in_motion(problem);
  const auto guesses = first_guesses(samples, {Clock::stated, Clock::any_rate});
  std::optional<LaunchFit> fit;
  if (guesses.front()) {
    // A wrong rate gives a wrong mu, and with less friction the body lands further out.
    for (const auto& either : guesses) {
      if (either) cut_at_landing(samples, *either);
    }
    fit = fit_without_gross_errors(samples, *guesses.front());
  }
  // The guess of where such a track began is rough, and so was the landing's place.
  if (fit && problem->measurement.starts_after_release &&
      cut_at_landing(samples, fit->parameters())) {
    fit = fit_without_gross_errors(samples, fit->parameters());
  }
  if (fit) return InitialFit{std::move(samples), std::move(*fit), *guesses.front()};
  throw InputError(problem->measurement.source, "too few points show the ball moving from rest",
                   "Give at least five positions from the release on, and check their units and "
                   "the rig's length and angle");
}

// A push, a static peak, the wall's own friction and unevenness each lift the limit.
double limit_of_mu(const Settings& s) {
  const Ladder<double> ladder = ladder_of<double>(s);
  const bool has_limit = ladder.push_rad_s == 0.0 && ladder.floor.law != FrictionLaw::stribeck &&
                         std::isnan(s["mu2"]) && s.unevenness.is_even();
  return has_limit ? sticking_mu(ladder) : HUGE_VAL;
}

void conclude(Analysis& analysis, const Problem& problem, const LaunchFit& fit) {
  if (problem.rig.fit.separate_friction)
    analysis.vocabulary.meanings["mu"] = "friction at the floor";
  conclude_friction(analysis, problem, fit);
}

}  // namespace

FitModel fit_model() {
  return {
      .usually_fitted = {"mu"},
      .predict = predict<double>,
      .predict_dual = predict<Dual>,
      .min_points = kMinSamples,
      .tolerance = 0.0025,  // 0.4 mm: a camera that is fitted to a ruler is far better than most.
      .is_smooth = true,
      .adapt = adapt,
      .configure = configure,
      .initial_fit = first_fit,
      .hypotheses = hypotheses,
      .check_speed = check_speed,
      .validate = validate_launch,
      .sticking_limit = limit_of_mu,
      .conclude = conclude};
}

}  // namespace slipfit::ladder
