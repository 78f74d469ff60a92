// Runs the models by name, and makes noisy tracks of their motions.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "base/input_error.h"
#include "calibration/inference/random.h"
#include "calibration/rigs/fit/measured_track.h"
#include "calibration/rigs/registry.h"

namespace slipfit::testing {

using Words = std::vector<std::string>;
using Truth = std::map<std::string, double>;

inline Words with(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

inline ModelRun run_of(std::string_view model, const Words& settings = {}) {
  return find_model(model).run(find_model(model).settings(settings));
}

struct Filming {
  double rate_hz = 240.0;
  double sigma_m = 5e-4;
  double sigma_rad = 2e-3;
  double rest_s = 0.0;  // Filmed after the motion's end.
  int seed = 1;
};

// Of the model's first `channels` columns.
inline MeasuredTrack noisy_track(const ModelDefinition& model, const Simulated& motion,
                                 std::size_t channels, const Filming& filming) {
  Random random(filming.seed);
  MeasuredTrack track{.source = "track"};
  for (std::size_t c = 0; c < channels; ++c) {
    track.channels.push_back(
        {std::string(model.columns[c].name), std::string(model.columns[c].unit)});
  }
  for (int frame = 0; frame / filming.rate_hz <= motion.end_s + filming.rest_s; ++frame) {
    track.frames.push_back(frame);
    track.time_s.push_back(frame / filming.rate_hz);
    const Sample sample = motion.sample(track.time_s.back());
    for (std::size_t c = 0; c < channels; ++c) {
      const double sigma = track.channels[c].unit == "m" ? filming.sigma_m : filming.sigma_rad;
      track.channels[c].values.emplace_back(sample.values[c] + sigma * random.normal());
    }
  }
  return track;
}

inline MeasuredTrack noisy_track(std::string_view model, const Words& settings,
                                 const Filming& filming = {}) {
  const ModelRun run = run_of(model, settings);
  const auto channels = model == "sleigh" ? 3 : static_cast<std::size_t>(run.settings["balls"]);
  return noisy_track(find_model(model), run.motion, channels, filming);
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
