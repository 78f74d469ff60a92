#include "tracking/launches/found_launch.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "tracking/launches/ball_motion.h"

namespace slipfit {
namespace {

constexpr int kRestingPreviews = 7;  // Before LED 1's step: to see the LED and the ball at rest.
constexpr double kLeastTravelRadii = 2.0;  // Up to the greatest speed.
constexpr double kClearOfPathRadii = 1.5;  // Nearer, a step is a highlight on ball or groove.
constexpr double kLongestRises = 5.0;  // From release to detachment, in BallMotion::rise_frames.
constexpr double kUsualRises = 3.6;
constexpr double kShortestRises = 1.3;
// Of sqrt(g L). The paper's rig reaches 0.35 to 0.47; the stated rate may be far too low.
constexpr double kLeastSpeed = 0.08;

// The last step at the place of the strongest of those that fit: a contact may chatter, and a
// false start may come first.
std::optional<LedStep> choose(std::span<const LedStep> steps, const std::optional<Pixel>& hint,
                              const PreviewScale& scale,
                              const std::function<bool(const LedStep&)>& fits) {
  std::optional<LedStep> chosen;
  for (const LedStep& step : steps) {
    if (hint && !is_at(step, *hint, scale)) continue;
    if (fits(step) && (!chosen || step.strength_px > chosen->strength_px)) chosen = step;
  }
  if (!chosen) return chosen;
  const LedStep strongest = *chosen;
  for (const LedStep& step : steps) {
    if (step.frame > chosen->frame && is_at(step, strongest.place.centre, scale) &&
        step.strength_px > strongest.strength_px / 3.0 && fits(step)) {
      chosen = step;
    }
  }
  return chosen;
}

bool may_be_detachment(const LedStep& step, const BallMotion& motion) {
  const double fastest = motion.speed_at(motion.fastest_frame());
  // A ball that leaves the picture, or passes behind something, is last seen at speed.
  const double frame = std::min<double>(step.frame, motion.last_frame());
  return motion.speed_at(frame) > 0.7 * fastest && step.frame - frame < motion.rise_frames();
}

bool may_be_release(const LedStep& step, const BallMotion& motion) {
  constexpr double kAtRestRadii = 0.6;
  const double rises = (motion.fastest_frame() - step.frame) / motion.rise_frames();
  return rises > kShortestRises && rises < kLongestRises &&
         motion.distance_at(step.frame) < kAtRestRadii;
}

// A 5 mm LED behind a 20 mm ball gives about 0.3 radii, and what a hand uncovers up to 0.11.
bool is_plainly_led(const LedStep& step, double ball_radius_px) {
  constexpr double kStrongRadii = 0.14;
  constexpr double kFaintRadii = 0.035;
  constexpr double kVeryTidy = 0.75;
  return step.strength_px >
         (step.tidiness > kVeryTidy ? kFaintRadii : kStrongRadii) * ball_radius_px;
}

// One of them may be half hidden by the rod.
bool are_twins(const LedStep& a, const LedStep& b) {
  const auto within_ratio = [](double x, double y, double ratio) {
    return x < ratio * y && y < ratio * x;
  };
  return a.comes_on == b.comes_on && within_ratio(a.place.radius_px, b.place.radius_px, 2.0) &&
         within_ratio(a.strength_px, b.strength_px, kMostUnequalStrength);
}

void assign_leds(FoundLaunch& launch, const BallMotion& motion, std::span<const LedStep> steps,
                 const SearchSettings& settings) {
  const Rig::Hints& hints = settings.hints;
  const auto is_free = [&](const LedStep& step, const std::optional<Pixel>& own_hint,
                           const std::optional<Pixel>& other_led) {
    return own_hint || (motion.distance_from_line(step.place.centre) > kClearOfPathRadii &&
                        !(other_led && is_at(step, *other_led, settings.scale)));
  };
  launch.detachment = choose(steps, hints.detach_led, settings.scale, [&](const LedStep& step) {
    return may_be_detachment(step, motion) && is_free(step, hints.detach_led, hints.release_led);
  });
  const std::optional<Pixel> second_led =
      launch.detachment ? launch.detachment->place.centre : hints.detach_led;
  launch.release = choose(steps, hints.release_led, settings.scale, [&](const LedStep& step) {
    return may_be_release(step, motion) && is_free(step, hints.release_led, second_led);
  });
  const auto is_trusted = [&](const std::optional<LedStep>& step,
                              const std::optional<Pixel>& hint) {
    return step && (hint || is_plainly_led(*step, launch.path.radius_px));
  };
  const bool trusts_release = is_trusted(launch.release, hints.release_led);
  const bool trusts_detachment = is_trusted(launch.detachment, hints.detach_led);
  if ((trusts_release || trusts_detachment) && launch.release && launch.detachment &&
      are_twins(*launch.release, *launch.detachment)) {
    return;
  }
  if (!trusts_release) launch.release.reset();
  if (!trusts_detachment) launch.detachment.reset();
}

}  // namespace

FrameRange frames_about(int release_frame, int detach_frame, const SearchSettings& settings) {
  // The slide lasts up to 0.55 sqrt(L / g). The second bound holds when the rate is overstated.
  const double slide_frames =
      std::min(0.55 * settings.fall_frames, 0.4 * (detach_frame - release_frame));
  return {release_frame - kRestingPreviews * settings.scale.step,
          detach_frame + std::max(static_cast<int>(slide_frames), 4 * settings.scale.step)};
}

std::optional<FoundLaunch> as_launch(const BallPath& path, std::span<const LedStep> steps,
                                     const SearchSettings& settings) {
  if (path.sightings.size() < 3) return std::nullopt;
  const BallMotion motion(path);
  const double fastest = motion.fastest_frame();
  const double distance = motion.distance_at(fastest);
  if (distance < kLeastTravelRadii) return std::nullopt;

  FoundLaunch launch{.path = path};
  assign_leds(launch, motion, steps, settings);
  if (!launch.release || !launch.detachment) {
    const double speed = motion.speed_at(fastest);
    const bool is_fast = speed * settings.fall_frames > kLeastSpeed * settings.length_radii;
    const bool gathers_speed = motion.speed_at(motion.first_frame()) < 0.5 * speed;
    if (!is_fast || !gathers_speed) return std::nullopt;
  }
  launch.frames = frames_about(
      launch.release ? launch.release->frame
                     : static_cast<int>(fastest - kUsualRises * motion.rise_frames()),
      launch.detachment ? launch.detachment->frame : static_cast<int>(fastest), settings);
  return launch;
}

}  // namespace slipfit
