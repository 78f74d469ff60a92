#include "tracking/launches/contact_opening.h"

#include <algorithm>
#include <cmath>

#include "tracking/ball/robust.h"

namespace slipfit {
namespace {

constexpr int kReachPreviews = 7;  // Either side of the rough step.
constexpr double kLeastStepLevels = 8.0;

// The share of the LED's body that looks as it does in `state` rather than in `other`, or covered.
double share_in_state(const cv::Mat& rgb, const cv::Mat& state, const cv::Mat& other,
                      const Circle& led) {
  constexpr double kAlike = 0.3;  // Of the difference between the states.
  double alike = 0.0;
  double all = 0.0;
  for_each_pixel_within(led, rgb.size(), [&](int x, int y) {
    const cv::Vec3d own = state.at<cv::Vec3b>(y, x);
    const double contrast = cv::norm(own - cv::Vec3d(other.at<cv::Vec3b>(y, x)));
    all += contrast;
    if (cv::norm(own - cv::Vec3d(rgb.at<cv::Vec3b>(y, x))) < kAlike * contrast) alike += contrast;
  });
  return all > 0.0 ? alike / all : 0.0;
}

LedTrace trace_of(std::span<const LedPatch> patches, const LedStep& step, const Circle& led,
                  double lit_level, double dark_level) {
  LedTrace trace{step.place, patches.front().frame, {}, step.comes_on};
  for (const LedPatch& patch : patches) {
    const double light = (led_level(patch.rgb, led) - dark_level) / (lit_level - dark_level);
    // A lost frame shows the one after it.
    trace.light.resize(patch.frame - trace.first_frame + 1, light);
  }
  return trace;
}

}  // namespace

std::optional<ContactOpening> find_opening(std::span<const LedPatch> patches, const LedStep& step,
                                           const VideoInfo& info, double frame_rate_hz) {
  const Region region = led_region(step.place, info.width, info.height);
  const Circle led{{step.place.centre.x - region.x, step.place.centre.y - region.y},
                   std::max(step.place.radius_px, 1.0)};
  const int reach = kReachPreviews * preview_scale(info, frame_rate_hz).step;
  const auto from = [&](int frame) {
    return std::ranges::lower_bound(patches, frame, {}, &LedPatch::frame);
  };
  const std::span<const LedPatch> before(from(step.frame - reach), from(step.frame));
  const std::span<const LedPatch> after(from(step.frame), from(step.frame + reach));
  if (before.empty() || after.empty()) return std::nullopt;
  const cv::Mat old_state = steady_picture(before, led, !step.comes_on);
  const cv::Mat new_state = steady_picture(after, led, step.comes_on);
  const double lit_level = led_level(step.comes_on ? new_state : old_state, led);
  const double dark_level = led_level(step.comes_on ? old_state : new_state, led);
  if (lit_level - dark_level < kLeastStepLevels) return std::nullopt;

  constexpr double kShareSeen = 0.35;
  auto opened = after.end();
  while (opened != before.begin() &&
         share_in_state(std::prev(opened)->rgb, old_state, new_state, led) < kShareSeen) {
    --opened;
  }
  if (opened == before.begin() || opened == after.end()) return std::nullopt;
  const std::vector<FadeSample> samples = fade_samples(
      {patches.begin(), opened}, {opened, patches.end()}, led, step.comes_on, frame_rate_hz);
  return ContactOpening{weigh_fade(samples, frame_rate_hz),
                        trace_of(patches, step, led, lit_level, dark_level)};
}

double frame_at_tick(const VideoInfo& info, double tick) {
  const auto after = std::ranges::upper_bound(info.frames, tick, {}, [](const FrameEntry& entry) {
    return static_cast<double>(entry.tick);
  });
  const auto frame = std::max<std::ptrdiff_t>(after - info.frames.begin() - 1, 0);
  const auto gap =
      frame + 1 < std::ssize(info.frames)
          ? std::max<std::int64_t>(info.frames[frame + 1].tick - info.frames[frame].tick, 1)
          : 1;
  return static_cast<double>(frame) +
         (tick - static_cast<double>(info.frames[frame].tick)) / static_cast<double>(gap);
}

}  // namespace slipfit
