#include "calibration/rigs/model_inputs.h"

#include <fmt/core.h>

#include <algorithm>

#include "acquisition/input_error.h"
#include "calibration/rigs/track_model.h"

namespace slipfit {
namespace {

// The points of both, in that order, in the frames that they share.
PixelTracks side_by_side(const PixelTracks& first, const PixelTracks& second) {
  PixelTracks both{.source = first.source + " + " + second.source, .findings = first.findings};
  both.findings.insert(both.findings.end(), second.findings.begin(), second.findings.end());
  both.points.resize(first.points.size() + second.points.size());
  for (std::size_t i = 0; i < first.frames.size(); ++i) {
    const auto found = std::ranges::lower_bound(second.frames, first.frames[i]);
    if (found == second.frames.end() || *found != first.frames[i]) continue;
    both.frames.push_back(first.frames[i]);
    both.time_s.push_back(first.time_s[i]);
    auto joined_point = both.points.begin();
    for (const auto& point : first.points) (joined_point++)->push_back(point[i]);
    for (const auto& point : second.points) {
      (joined_point++)->push_back(point[static_cast<std::size_t>(found - second.frames.begin())]);
    }
  }
  if (!both.frames.empty()) return both;
  throw InputError(both.source, "the tracks share no frame",
                   "Track both points over the same frames");
}

}  // namespace

std::vector<MeasuredTrack> measured_tracks(const ModelDefinition& model, Settings settings,
                                           const std::vector<std::string>& fit,
                                           std::vector<ModelInput> inputs) {
  for (const std::string& name : fit) {
    const std::size_t symbol = require_symbol(settings.symbols, name, "--fit");
    if (model.symbols[symbol].role != Symbol::Role::setting) settings.given[symbol] = true;
  }
  std::vector<MeasuredTrack> tracks;
  for (auto input = inputs.begin(); input != inputs.end(); ++input) {
    if (auto* track = std::get_if<MeasuredTrack>(&*input)) {
      tracks.push_back(std::move(*track));
      continue;
    }
    PixelTracks pixels = std::get<PixelTracks>(std::move(*input));
    if (model.track->from_pixels == nullptr) {
      throw InputError(pixels.source, "this model is not fitted to pixels",
                       "Give a table in SI units");
    }
    const std::size_t needed = model.track->least_points(settings);
    while (pixels.points.size() < needed) {
      const auto* next = ++input == inputs.end() ? nullptr : std::get_if<PixelTracks>(&*input);
      if (next == nullptr) {
        throw InputError(pixels.source,
                         fmt::format("the model needs {} tracked points, and it has {}", needed,
                                     pixels.points.size()),
                         "Give --ball once for each: the balls and then a moving pivot, or a "
                         "sleigh's front and then its rear marker");
      }
      pixels = side_by_side(pixels, *next);
    }
    tracks.push_back(model.track->from_pixels(pixels, settings));
  }
  return tracks;
}

}  // namespace slipfit
