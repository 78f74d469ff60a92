// Runs the models by name, and makes noisy tracks of their motions.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "base/input_error.h"
#include "base/text.h"
#include "calibration/inference/random.h"
#include "experiments/bodies.h"
#include "experiments/registry.h"
#include "experiments/steps.h"

namespace slipfit::testing {

using Words = std::vector<std::string>;
using Truth = std::map<std::string, double>;

inline Words with(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

inline ModelRun run_of(std::string_view model, const Words& settings = {}) {
  return find_experiment(model).run(find_experiment(model).settings(settings));
}

struct Filming {
  double rate_hz = 240.0;
  double sigma_m = 5e-4;
  double sigma_rad = 2e-3;
  double rest_s = 0.0;  // Filmed after the motion's end.
  int seed = 1;
};

// Of the model's first `channels` columns.
inline Measurement noisy_track(const Experiment& model, const Simulated& motion,
                               std::size_t channels, const Filming& filming) {
  Random random(filming.seed);
  Measurement track{"track", "1", filming.rate_hz};
  for (std::size_t c = 0; c < channels; ++c) {
    track.channels.push_back(
        empty_channel(std::string(model.columns[c].name), std::string(model.columns[c].unit), 0));
  }
  for (int frame = 0; frame / filming.rate_hz <= motion.end_s + filming.rest_s; ++frame) {
    track.frame.push_back(frame);
    track.readout_share.push_back(0.0);
    track.time_s.push_back(frame / filming.rate_hz);
    const MotionSample sample = motion.sample(track.time_s.back());
    for (std::size_t c = 0; c < channels; ++c) {
      const double sigma = track.channels[c].unit == "m" ? filming.sigma_m : filming.sigma_rad;
      track.channels[c].values.emplace_back(sample.values[c] + sigma * random.normal());
      track.channels[c].sigma.push_back(0.0);
    }
  }
  return track;
}

inline Measurement noisy_track(std::string_view model, const Words& settings,
                               const Filming& filming = {}) {
  const ModelRun run = run_of(model, settings);
  const auto channels = model == "sleigh"   ? 3
                        : model == "flight" ? 2
                                            : static_cast<std::size_t>(run.settings["balls"]);
  return noisy_track(find_experiment(model), run.motion, channels, filming);
}

// With "SYMBOL=VALUE" as its [symbols].
inline Rig rig_with(const Words& settings, const Words& fit = {}) {
  Rig rig;
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    rig.symbols.emplace_back(setting.substr(0, equals), setting.substr(equals + 1));
  }
  rig.fit.symbols = joined(fit, ",");
  return rig;
}

inline Analysis analyze_tracks(std::string_view model, const Rig& rig,
                               const std::vector<Measurement>& tracks) {
  const Experiment& experiment = find_experiment(model);
  std::vector<Launch> launches;
  for (const Measurement& track : tracks) {
    std::ranges::move(launches_in(experiment, {track, rig}), std::back_inserter(launches));
  }
  return analyze_launches(experiment, launches);
}

inline const Estimate& estimate(const Analysis& analysis, const std::string& symbol) {
  const auto found = std::ranges::find(analysis.parameters, symbol, &Estimate::symbol);
  if (found == analysis.parameters.end()) throw std::out_of_range("no parameter " + symbol);
  return *found;
}

inline Finding finding(const Analysis& analysis, FindingKind kind) {
  const auto found = std::ranges::find(analysis.findings, kind, &Finding::kind);
  return found == analysis.findings.end() ? Finding{.subject = "none"} : *found;
}

template <typename Action>
std::string refusal_of(const Action& action) {
  try {
    static_cast<void>(action());
  } catch (const InputError& error) {
    return error.what();
  }
  return "no refusal";
}

}  // namespace slipfit::testing
