#include "tracking/launches/found_launch.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "tracking/launches/ball_motion.h"
#include "tracking/launches/led_spot.h"

namespace slipfit {
namespace {

constexpr int kRestingPreviews = 7;  // Before LED 1's step: to see the LED and the ball at rest.
constexpr double kLeastTravelRadii = 2.0;  // Up to the greatest speed.
constexpr double kClearOfPathRadii = 1.5;  // Nearer, a step is a highlight on ball or groove.
constexpr double kLongestRises = 5.0;  // From release to detachment, in BallMotion::rise_frames.
constexpr double kVeryTidy = 0.75;
constexpr double kUsualRises = 3.6;
constexpr double kShortestRises = 1.3;
// Of sqrt(g L). The paper's rig reaches 0.35 to 0.47; the stated rate may be far too low.
constexpr double kLeastSpeed = 0.08;

bool may_be_detachment(const LedStep& step, const BallMotion& motion) {
  const double fastest = motion.speed_at(motion.fastest_frame());
  // A ball that leaves the picture, or passes behind something, is last seen at speed.
  const double frame = std::min<double>(step.frame, motion.last_frame());
  return motion.speed_at(frame) > 0.7 * fastest && step.frame - frame < motion.rise_frames();
}

double rises_before_detachment(const LedStep& step, const BallMotion& motion) {
  return (motion.fastest_frame() - step.frame) / motion.rise_frames();
}

bool may_be_release(const LedStep& step, const BallMotion& motion, double fall_frames) {
  constexpr double kAtRestRadii = 0.6;
  const double rises = rises_before_detachment(step, motion);
  return rises > kShortestRises && motion.distance_at(step.frame) < kAtRestRadii &&
         (rises < kLongestRises ||
          motion.fastest_frame() - step.frame < kLongestFalls * fall_frames);
}

// A 5 mm LED behind a 20 mm ball gives about 0.3 radii. What a hand uncovers is neither very tidy
// nor bright.
bool is_plainly_led(const LedStep& step, double ball_radius_px) {
  constexpr double kStrongRadii = 0.14;
  constexpr double kFaintRadii = 0.035;
  constexpr double kHighContrast = 0.7;
  const double strength_radii = step.strength_px() / ball_radius_px;
  if (step.tidiness > kVeryTidy) return strength_radii > kFaintRadii;
  return step.tidiness > kCoveredTidiness && strength_radii > kStrongRadii &&
         step.contrast > kHighContrast;
}

// A step that may be one of the launch's two.
struct Candidate {
  LedStep step;
  bool is_trusted = false;  // Even without a twin.
};

class LedChoice {
 public:
  LedChoice(const BallPath& path, std::span<const LedStep> steps, const SearchSettings& settings)
      : motion_(path), radius_px_(path.radius_px), steps_(steps), settings_(settings) {}

  // The best two, or else the best one, or none.
  void assign(FoundLaunch& launch) const {
    const std::vector<Candidate> releases = candidates(Role::release);
    const std::vector<Candidate> detachments = candidates(Role::detachment);
    double best = 0.0;
    const auto consider = [&](double merit, const Candidate* release, const Candidate* detachment) {
      if (merit <= best) return;
      best = merit;
      launch.release = last_like(release, releases);
      launch.detachment = last_like(detachment, detachments);
    };
    for (const Candidate& release : releases) {
      if (release.is_trusted) consider(merit_of(release.step), &release, nullptr);
      for (const Candidate& detachment : detachments) {
        consider(merit_of(release, detachment), &release, &detachment);
      }
    }
    for (const Candidate& detachment : detachments) {
      if (detachment.is_trusted) consider(merit_of(detachment.step), nullptr, &detachment);
    }
  }

 private:
  enum class Role { release, detachment };

  std::vector<Candidate> candidates(Role role) const {
    const bool is_release = role == Role::release;
    const Rig::Hints& hints = settings_.hints;
    const std::optional<Pixel>& hint = is_release ? hints.release_led : hints.detach_led;
    const std::optional<Pixel>& other_hint = is_release ? hints.detach_led : hints.release_led;
    std::vector<Candidate> found;
    for (const LedStep& step : steps_) {
      if (!(is_release ? may_be_release(step, motion_, settings_.fall_frames)
                       : may_be_detachment(step, motion_))) {
        continue;
      }
      if (hint) {
        if (is_at(step, *hint, settings_.scale)) found.push_back({step, true});
      } else if (motion_.distance_from_line(step.place.centre) > kClearOfPathRadii &&
                 !(other_hint && is_at(step, *other_hint, settings_.scale)) && !blinks(step)) {
        found.push_back({step, is_plainly_led(step, radius_px_) &&
                                   rises_before_detachment(step, motion_) < kLongestRises});
      }
    }
    return found;
  }

  // While the body falls, each contact opens once. Its chatter is too short to make tidy steps.
  bool blinks(const LedStep& step) const {
    constexpr double kFallRises = 2.0;  // The shortest fall.
    const double from =
        std::min<double>(step.frame, motion_.fastest_frame() - kFallRises * motion_.rise_frames());
    const double to = motion_.fastest_frame() + motion_.rise_frames() / 2.0;
    return std::ranges::any_of(steps_, [&](const LedStep& other) {
      return other.comes_on != step.comes_on && other.tidiness > kVeryTidy && other.frame > from &&
             other.frame < to && is_at(other, step.place.centre, settings_.scale);
    });
  }

  // What is brighter or larger than an LED is no likelier to be one.
  double merit_of(const LedStep& step) const {
    constexpr double kUsualRadii = 0.3;
    return std::min(step.strength_px() / radius_px_, kUsualRadii);
  }

  // LEDs mostly sit side by side. One that is doubtful counts only as the twin of a trusted one.
  double merit_of(const Candidate& a, const Candidate& b) const {
    constexpr double kSideBySideRadii = 8.0;
    const Pixel here = a.step.place.centre;
    const Pixel there = b.step.place.centre;
    if (is_at(a.step, there, settings_.scale) &&
        !(settings_.hints.release_led && settings_.hints.detach_led))
      return 0.0;
    const bool is_beside =
        std::hypot(here.x - there.x, here.y - there.y) < kSideBySideRadii * radius_px_;
    const bool are_clear = std::min(a.step.tidiness, b.step.tidiness) > kCoveredTidiness;
    const bool are_twins = are_alike(a.step, b.step) && (is_beside || are_clear);
    if (!(are_twins ? a.is_trusted || b.is_trusted : a.is_trusted && b.is_trusted)) return 0.0;
    return (merit_of(a.step) + merit_of(b.step)) * (is_beside && are_twins ? 2.0 : 1.0);
  }

  // A contact may chatter, and a false start may come first.
  std::optional<LedStep> last_like(const Candidate* chosen, std::span<const Candidate> all) const {
    if (chosen == nullptr) return std::nullopt;
    LedStep last = chosen->step;
    for (const auto& [step, is_trusted] : all) {
      if (step.frame > last.frame && is_at(step, chosen->step.place.centre, settings_.scale) &&
          are_alike(step, chosen->step) && step.strength_px() > chosen->step.strength_px() / 3.0) {
        last = step;
      }
    }
    return last;
  }

  BallMotion motion_;
  double radius_px_;
  std::span<const LedStep> steps_;
  const SearchSettings& settings_;
};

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
  LedChoice(path, steps, settings).assign(launch);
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
