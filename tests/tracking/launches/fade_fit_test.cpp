#include "tracking/leds/fade_fit.h"

#include <doctest/doctest.h>

#include <cmath>

#include "tests/tracking/launches/made_video.h"

namespace slipfit::testing {
namespace {

std::vector<FadeSample> samples_of(const DrawnLed& led, cv::RNG& random) {
  std::vector<FadeSample> samples;
  for (int frame = 0; frame < 8; ++frame) {
    samples.push_back(
        {1.0 * frame, led.light_in(frame) * (1.0 + random.gaussian(0.04)) + random.gaussian(0.01)});
  }
  return samples;
}

TEST_CASE("switch times are unbiased, and their uncertainties honest") {
  constexpr int kRecordings = 60;
  cv::RNG random(7);
  double mean_error = 0.0;
  double mean_square = 0.0;
  for (int recording = 0; recording < kRecordings; ++recording) {
    DrawnLed led{.decay_frames = std::exp(random.uniform(std::log(0.015), std::log(1.3)))};
    std::vector<FadeEvidence> fades;
    for (int i = 0; i < 2; ++i) {
      led.switches = {random.uniform(2.5, 3.5)};
      fades.push_back(weigh_fade(samples_of(led, random), 240.0));
    }
    const SwitchTime last = switch_times(fades).back();
    const double error = last.time - led.switches.front();
    mean_error += error / kRecordings;
    mean_square += std::pow(error / last.u, 2) / kRecordings;
  }
  CHECK(std::abs(mean_error) < 0.04);  // Three standard errors.
  // Below 1, as the uncertainty allows for other exposures and for a camera's tone curve.
  CHECK(std::sqrt(mean_square) > 0.35);
  CHECK(std::sqrt(mean_square) < 1.1);
}

TEST_CASE("a switch within a gap is as uncertain as the gap is long") {
  const std::vector<FadeSample> samples{
      {0.0, 1.0}, {1.0, 1.0}, {2.0, 1.0}, {102.0, 0.0}, {103.0, 0.0}};
  const FadeEvidence fade = weigh_fade(samples, 240.0);
  const SwitchTime time = switch_times({&fade, 1}).front();
  CHECK(std::abs(time.time - 52.0) < 1.0);
  CHECK(time.u == doctest::Approx(100.0 / std::sqrt(12.0)).epsilon(0.02));
}

}  // namespace
}  // namespace slipfit::testing
