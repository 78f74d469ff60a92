#include "calibration/rigs/fit/model_inputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/input_error.h"
#include "calibration/rigs/fit/track_model.h"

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
  return both;
}

std::size_t points_needed(const FitRequest& request) {
  const auto least_points = request.model.track->least_points;
  return least_points == nullptr ? 0 : least_points(request.mentioned());
}

MeasuredTrack track_of_pixels(const FitRequest& request, const PixelTracks& pixels) {
  if (request.model.track->from_pixels == nullptr) {
    throw InputError(pixels.source, "this model is not fitted to pixels",
                     "Give a table in SI units");
  }
  if (const std::size_t needed = points_needed(request); pixels.points.size() < needed) {
    throw InputError(pixels.source,
                     fmt::format("the model needs {} tracked points, and it has {}", needed,
                                 pixels.points.size()),
                     "Give --ball once for each: the balls and then a moving pivot, or a "
                     "sleigh's front and then its rear marker");
  }
  if (pixels.frames.empty()) {
    throw InputError(pixels.source, "the tracks share no frame",
                     "Track both points over the same frames");
  }
  return request.model.track->from_pixels(pixels, request.mentioned());
}

}  // namespace

std::vector<ModelInput> whole_runs(const FitRequest& request, std::vector<ModelInput> inputs) {
  std::vector<ModelInput> runs;
  for (ModelInput& input : inputs) {
    auto* last = runs.empty() ? nullptr : std::get_if<PixelTracks>(&runs.back());
    const auto* next = std::get_if<PixelTracks>(&input);
    if (last != nullptr && next != nullptr && last->points.size() < points_needed(request)) {
      *last = side_by_side(*last, *next);
    } else {
      runs.push_back(std::move(input));
    }
  }
  return runs;
}

MeasuredTrack measured_track(const FitRequest& request, const ModelInput& run) {
  const auto* pixels = std::get_if<PixelTracks>(&run);
  MeasuredTrack track =
      pixels != nullptr ? track_of_pixels(request, *pixels) : std::get<MeasuredTrack>(run);
  const Rig& rig = request.rig;
  if (const auto& rate = rig.camera.frame_rate_hz) track.clock_u = rate->u / rate->value;
  if (track.scaled_unit != "m") return track;
  if (!rig.ruler.scale.u_is_default) track.scale_u = rig.ruler.scale.u / rig.ruler.scale.value;
  for (TrackChannel& channel : track.channels) {
    for (auto& value : channel.values) {
      if (value && channel.unit == "m") *value *= rig.ruler.scale.value;
    }
  }
  return track;
}

}  // namespace slipfit
