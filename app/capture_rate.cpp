#include "app/capture_rate.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/input_error.h"

namespace slipfit {
namespace {

constexpr std::array kUsualRatesHz = {30.0,  50.0,  60.0,  100.0, 120.0, 200.0,
                                      240.0, 400.0, 480.0, 500.0, 960.0, 1000.0};

std::string remedy_for(const Estimate& suggested_hz) {
  const auto distance = [&](double rate_hz) { return std::abs(rate_hz - suggested_hz.value); };
  const double usual_hz = std::ranges::min(kUsualRatesHz, {}, distance);
  // Three standard uncertainties, since the user checks it against the camera.
  const bool is_usual = distance(usual_hz) <= 3.0 * suggested_hz.u;
  return fmt::format(
      "The motion suggests {:.0f} ± {:.0f} frames/s. Check the camera's setting, and give it as in "
      "--fps {:.0f}",
      suggested_hz.value, std::ceil(suggested_hz.u), is_usual ? usual_hz : suggested_hz.value);
}

}  // namespace

std::optional<CaptureRate> capture_rate(const VideoInfo& video, const Rig& rig) {
  if (rig.camera.frame_rate_hz) return CaptureRate{rig.camera.frame_rate_hz->value};
  if (video.capture_rate_hz) return CaptureRate{*video.capture_rate_hz, video.rate_source};
  return std::nullopt;
}

void refuse_unknown_rate(const VideoInfo& video, const SuggestedRate& suggested) {
  if (!video.has_single_rate || suggested.changes) {
    throw InputError(video.path.string(),
                     "its frames were not all taken at one rate (slow motion with a speed ramp)",
                     "Fetch the unedited original from the camera, or film at one rate; if the "
                     "launch lies wholly in the slowed part, give that part's rate with --fps");
  }
  const std::string plays =
      video.playback_rate_hz > 0.0
          ? fmt::format("plays at {:.4g} frames/s, and ", video.playback_rate_hz)
          : "";
  throw InputError(
      video.path.string(), "it " + plays + "does not say how fast it was filmed",
      suggested.hz ? remedy_for(*suggested.hz) : "Give the camera's capture rate with --fps");
}

}  // namespace slipfit
