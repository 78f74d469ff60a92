#include "calibration/rigs/fit/analyze_track.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/input_error.h"
#include "calibration/rigs/fit/track_model.h"

namespace slipfit {
namespace {

using Role = Symbol::Role;

constexpr std::ptrdiff_t kLeastPoints = 12;

struct FitPlan {
  Settings settings;  // Completed; the first guesses are in it, and count as given.
  std::vector<std::size_t> wanted;
  std::vector<Treatment> treatments;
};

void keep_rows(MeasuredTrack& track, std::ptrdiff_t first, std::ptrdiff_t end) {
  const auto keep = [&](auto& rows) { rows = {rows.begin() + first, rows.begin() + end}; };
  keep(track.time_s);
  keep(track.frames);
  for (TrackChannel& channel : track.channels) keep(channel.values);
}

std::ptrdiff_t points_in(const TrackChannel& channel) {
  return std::ranges::count(channel.values, true, &std::optional<double>::has_value);
}

bool has_enough_points(const MeasuredTrack& track) {
  return std::ranges::all_of(track.channels, [](const TrackChannel& channel) {
    return points_in(channel) >= kLeastPoints;
  });
}

// Leaves out the rows before the first and after the last measurement.
void trim(MeasuredTrack& track) {
  std::ptrdiff_t first = std::ssize(track.time_s);
  std::ptrdiff_t end = 0;
  for (const TrackChannel& channel : track.channels) {
    const auto& values = channel.values;
    const auto is_seen = [](const std::optional<double>& value) { return value.has_value(); };
    if (const auto seen = points_in(channel); seen < kLeastPoints) {
      throw InputError(track.source, fmt::format("it has {} values of {}", seen, channel.name),
                       fmt::format("Give a track of at least {} points", kLeastPoints));
    }
    first = std::min(first, std::ranges::find_if(values, is_seen) - values.begin());
    end = std::max(end, values.rend() - std::find_if(values.rbegin(), values.rend(), is_seen));
  }
  keep_rows(track, first, end);
}

FitPlan plan_fit(const FitRequest& request, MeasuredTrack& track) {
  const ModelDefinition& model = request.model;
  const std::vector<bool>& set_by_user = request.settings.given;
  Settings settings = request.mentioned();
  if (model.track->adapt != nullptr) model.track->adapt(settings, track);
  FitPlan plan{model.completed(std::move(settings))};
  for (const std::size_t i : request.fit) {
    plan.settings.given[i] = set_by_user[i];
    if (!std::isnan(plan.settings.numbers[i])) continue;
    throw InputError("--fit", fmt::format("{} cannot be fitted here", model.symbols[i].name),
                     "Leave it out: the motion, as set, does not depend on it");
  }
  const auto want = [&](std::size_t i) {
    if (model.symbols[i].role == Role::initial || std::isnan(plan.settings.numbers[i])) return;
    if (std::ranges::count(plan.wanted, i) == 0) plan.wanted.push_back(i);
  };
  std::ranges::for_each(request.fit, want);
  for (const std::string& name : model.track->usually_fitted) {
    if (request.fit.empty() && !plan.settings.is_given(name)) want(index_of(model.symbols, name));
  }
  for (std::size_t i = 0; i < model.symbols.size(); ++i) {
    const Role role = std::isnan(plan.settings.numbers[i]) ? Role::setting : model.symbols[i].role;
    if (role == Role::unknown && !set_by_user[i]) want(i);
    plan.treatments.push_back(std::ranges::count(plan.wanted, i) > 0       ? Treatment::wanted
                              : role == Role::initial                      ? Treatment::initial
                              : role == Role::parameter && !set_by_user[i] ? Treatment::assumed
                                                                           : Treatment::held);
  }
  if (plan.wanted.empty()) {
    throw InputError("--fit", "there is no parameter to fit",
                     "Name one, as in --fit " + model.track->usually_fitted.front());
  }
  return plan;
}

// The data's own, with the user's in second place.
std::vector<std::vector<double>> guesses_for(const TrackModel& model, const TrackProblem& problem) {
  MeasuredTrack sound = problem.track();
  for (std::size_t c = 0; c < problem.channels(); ++c) {
    for (std::size_t row = 0; row < sound.time_s.size(); ++row) {
      if (!problem.is_used(c, row)) sound.channels[c].values[row].reset();
    }
  }
  Settings held = problem.settings();
  for (std::size_t i = 0; i < held.given.size(); ++i) {
    if (problem.treatments()[i] != Treatment::held) held.given[i] = false;
  }
  std::vector<std::vector<double>> guesses;
  for (const Settings& guess : model.guess(held, sound)) guesses.push_back(guess.numbers);
  if (held.given != problem.settings().given) {
    guesses.insert(guesses.begin() + 1, model.guess(problem.settings(), sound).back().numbers);
  }
  return guesses;
}

std::optional<JudgedTrack> fit_and_judge(const ModelDefinition& model, const FitPlan& plan,
                                         MeasuredTrack track) {
  const double start_s = track.time_s.front();
  for (double& time_s : track.time_s) time_s -= start_s;
  TrackProblem problem(*model.track, track, plan.settings, plan.treatments);
  const std::optional<TrackFit> fit = fit_in_stages(problem, guesses_for(*model.track, problem));
  if (!fit) return std::nullopt;
  JudgedTrack judged = judge_track(model, problem, *fit, plan.wanted);
  if (!judged.breakdown) return judged;

  // Past a lift-off the model says nothing, so the part before it is fitted alone.
  const double end_s = judged.breakdown->figures.at("time_s");
  keep_rows(track, 0, std::ranges::lower_bound(track.time_s, end_s) - track.time_s.begin());
  auto part =
      has_enough_points(track) ? fit_and_judge(model, plan, std::move(track)) : std::nullopt;
  JudgedTrack& result = part ? *part : judged;
  if (!part) result.launch.verdict = Verdict::inconsistent;
  if (!part || !part->breakdown) {
    result.breakdown = judged.breakdown;
    result.findings.push_back(*result.breakdown);
  }
  return std::move(result);
}

double angle_rms(const JudgedTrack& judged) {
  double worst = 0.0;
  for (const Channel& channel : judged.launch.channels) {
    if (channel.unit == "rad") worst = std::max(worst, channel.rms);
  }
  return worst;
}

// The first row that is clearly past the peak of the energy; 0 if the body moved freely before.
std::ptrdiff_t first_free_row(const std::vector<double>& energy) {
  constexpr double kAtPeak = 0.95;
  constexpr double kPastPeak = 0.85;
  constexpr double kFreeFall = 0.3;  // Shares of the peak.
  const double peak = energy.empty() ? 0.0 : std::ranges::max(energy);
  double highest = 0.0;
  for (std::ptrdiff_t row = 0; row < std::ssize(energy); ++row) {
    highest = std::max(highest, energy[row]);
    if (highest >= kAtPeak * peak && energy[row] < kPastPeak * peak) return row;
    if (highest - energy[row] > kFreeFall * peak) break;
  }
  return 0;
}

// A recording often begins while a hand holds or pushes the body. Those rows are left out only if
// the model fails on the whole, and fits the rest far better.
std::optional<JudgedTrack> fit_free_motion(const FitRequest& request, MeasuredTrack track) {
  constexpr double kFarBetter = 0.5;
  for (TrackChannel& channel : track.channels) {
    if (channel.unit == "rad") unwrap(channel);
  }
  const FitPlan plan = plan_fit(request, track);
  std::optional<JudgedTrack> whole = fit_and_judge(request.model, plan, track);
  const auto energy = request.model.track->energy;
  if (energy == nullptr || (whole && whole->launch.verdict != Verdict::inconsistent)) return whole;

  const std::ptrdiff_t first = first_free_row(energy(plan.settings, track));
  track.findings.push_back({.kind = FindingKind::model_ends,
                            .figures = {{"start_s", track.time_s[first] - track.time_s[0]}},
                            .subject = "hand",
                            .source = track.source});
  keep_rows(track, first, std::ssize(track.time_s));
  if (first == 0 || !has_enough_points(track)) return whole;
  std::optional<JudgedTrack> rest = fit_and_judge(request.model, plan, std::move(track));
  const auto rms = [](const JudgedTrack& judged) { return judged.launch.channels[0].rms; };
  return rest && (!whole || rms(*rest) < kFarBetter * rms(*whole)) ? rest : whole;
}

// Empty unless some angle with no unit is large enough to be in degrees.
std::optional<MeasuredTrack> read_as_degrees(MeasuredTrack track) {
  constexpr double kLeastRangeDeg = 3.0;
  bool plausible = false;
  for (TrackChannel& channel : track.channels) {
    if (!channel.may_be_degrees) continue;
    plausible = plausible || range_of(channel) > kLeastRangeDeg;
    for (auto& value : channel.values) {
      if (value) *value *= kRadiansPerDegree;
    }
  }
  track.findings.push_back(
      {.kind = FindingKind::inferred_units, .subject = "angle: degrees", .source = track.source});
  return plausible ? std::optional(std::move(track)) : std::nullopt;
}

}  // namespace

JudgedTrack analyze_track(const FitRequest& request, MeasuredTrack track) {
  // Errors are taken within half a turn, so from this size on they only say "no fit at all".
  constexpr double kNoFitRad = 0.5;
  trim(track);
  std::optional<JudgedTrack> result = fit_free_motion(request, track);
  if (!result || result->launch.verdict != Verdict::consistent) {
    const auto in_degrees = read_as_degrees(track);
    auto other = in_degrees ? fit_free_motion(request, *in_degrees) : std::nullopt;
    if (other && (!result || angle_rms(*result) >
                                 std::min(kNoFitRad, angle_rms(*other) / kRadiansPerDegree))) {
      result = std::move(other);
    }
  }
  if (result) return std::move(*result);
  throw InputError(track.source, "the model cannot follow this track from any first guess",
                   "Check the table's units and the values given with --set");
}

}  // namespace slipfit
