#include "tracking/segmentation/find_slides.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/input_error.h"
#include "tracking/segmentation/slide_candidates.h"
#include "tracking/targets/track_bodies.h"
#include "tracking/targets/track_objects.h"

namespace slipfit {
namespace {

bool overlap_in_time(const SlideCandidate& one, const SlideCandidate& other) {
  return one.first_time <= other.last_time && other.first_time <= one.last_time;
}

// The same body on the same track, or on one whose slope was changed.
bool is_like(const SlideCandidate& slide, const SlideCandidate& best) {
  constexpr double kMinCosine = 0.9;
  const auto is_near = [](double one, double other) {
    return one < 1.6 * other && other < 1.6 * one;
  };
  return std::abs(slide.direction.dot(best.direction)) > kMinCosine &&
         is_near(slide.width_px, best.width_px) && slide.travel_px > 0.3 * best.travel_px &&
         slide.score > 0.2 * best.score;
}

// Whether `up` brakes to the turning point from which `down` sets off.
bool turns_into(const SlideCandidate& up, const SlideCandidate& down) {
  return up.rest_time && !up.speeds_up() && down.speeds_up() &&
         up.direction.dot(down.direction) > 0.0 && up.first_time < down.first_time &&
         std::abs(*up.rest_time - *down.rest_time) < 0.3 * (up.duration() + down.duration());
}

// Gravity pulls one way along a track. What speeds up both ways in turn is a pendulum.
bool swings(const std::vector<SlideCandidate>& candidates) {
  std::vector<SlideCandidate> falls;
  for (const SlideCandidate& slide : candidates) {
    if (slide.speeds_up() && slide.score > 0.4 * candidates.front().score) falls.push_back(slide);
  }
  return std::ranges::any_of(falls, [&](const SlideCandidate& one) {
    return std::ranges::any_of(falls, [&](const SlideCandidate& other) {
      return is_like(other, one) && one.direction.dot(other.direction) < 0.0 &&
             std::abs(one.rest_time.value() - other.rest_time.value()) <
                 1.5 * (one.duration() + other.duration());
    });
  });
}

// The best candidate of each slide, in order of time.
std::vector<SlideCandidate> distinct_slides(const std::vector<SlideCandidate>& candidates) {
  std::vector<SlideCandidate> slides;
  if (swings(candidates)) return slides;
  for (const SlideCandidate& candidate : candidates) {
    const auto is_rival = [&](const SlideCandidate& other) {
      return overlap_in_time(candidate, other);
    };
    if (is_like(candidate, candidates.front()) && std::ranges::none_of(slides, is_rival)) {
      slides.push_back(candidate);
    }
  }
  if (slides.empty()) return slides;
  const SlideCandidate best = slides.front();
  std::ranges::sort(slides, {}, &SlideCandidate::first_time);
  for (std::size_t i = 1; i < slides.size(); ++i) {
    if (!turns_into(slides[i - 1], slides[i])) continue;
    slides[i].first_time = slides[i - 1].first_time;
    slides.erase(slides.begin() + static_cast<std::ptrdiff_t>(--i));
  }
  // Where gravity speeds the body up, any other motion is a hand's, bringing it back.
  if (best.speeds_up()) {
    std::erase_if(slides, [&](const SlideCandidate& slide) {
      return !slide.speeds_up() || slide.direction.dot(best.direction) < 0.0;
    });
  }
  return slides;
}

// From before it starts to after it stops.
FrameRange frames_of_slide(const SlideCandidate& slide, const VideoInfo& video, FrameRange limits) {
  constexpr double kMinMargin = 6.0;
  const double duration = slide.duration();
  const double rest_time =
      std::clamp(slide.rest_time.value_or(slide.first_time), slide.first_time - 1.5 * duration,
                 slide.last_time + 1.5 * duration);
  const double first = std::min(slide.first_time, rest_time);
  const double last = std::max(slide.last_time, rest_time);
  // Blobs tell only roughly when it rests, and miss its last moments before a buffer.
  const auto margin = [&](bool rests) {
    return kMinMargin + std::max((rests ? 0.25 : 0.1) * (last - first), 2.0 * slide.stride);
  };
  const auto frame_at = [&](double time) {
    const auto entry =
        std::ranges::lower_bound(video.frames, std::llround(time), {}, &FrameEntry::tick);
    return std::clamp(static_cast<int>(entry - video.frames.begin()), limits.first, limits.last);
  };
  return {frame_at(first - margin(slide.speeds_up())), frame_at(last + margin(!slide.speeds_up()))};
}

// Empty if there is no body to follow after all.
std::optional<BodyTracks> followed_slide(const VideoSource& video, const SlideCandidate& slide,
                                         FrameRange range) {
  constexpr std::size_t kMinPoints = 6;
  const TransientBlob& seen = slide.clearest;
  const ObjectStart start{{{seen.in_frame.x, seen.in_frame.y}, slide.length_px, slide.width_px},
                          std::atan2(slide.direction.y, slide.direction.x)};
  // It keeps its attitude on the track.
  const ObjectOptions options{.search_reach = 4.0,
                              .pose_change = {.angle_rad = 0.003, .scale = 0.002}};
  BodyTracks tracks = track_objects(video, {&start, 1}, seen.frame, range, options);
  std::vector<double> along_px;
  for (const std::optional<BodyPoint>& point : tracks.points.front()) {
    if (point)
      along_px.push_back(slide.direction.dot({point->body.centre.x, point->body.centre.y}));
  }
  if (along_px.size() < kMinPoints ||
      std::ranges::max(along_px) - std::ranges::min(along_px) < 0.5 * slide.travel_px) {
    return std::nullopt;
  }
  // The margins are only a guess, and what happens in them is no fault of the track.
  std::erase_if(tracks.findings, [&](Finding& finding) {
    if (finding.kind != FindingKind::track_slipped) return false;
    std::erase_if(finding.frames, [&](int frame) {
      const auto time = static_cast<double>(video.info().frames[frame].tick);
      return time < slide.first_time || time > slide.last_time;
    });
    return finding.frames.empty();
  });
  tracks.findings.push_back({.kind = FindingKind::body_found,
                             .figures = {{"x_px", seen.in_frame.x},
                                         {"y_px", seen.in_frame.y},
                                         {"width_px", slide.length_px},
                                         {"height_px", slide.width_px}},
                             .frames = {seen.frame},
                             .source = video.info().path.filename().string()});
  return tracks;
}

}  // namespace

std::vector<BodyTracks> find_slides(const VideoSource& video, FrameRange range,
                                    const SlideOptions& options) {
  const VideoInfo& info = video.info();
  range = frames_within(info, range);
  const std::vector<SlideCandidate> slides =
      distinct_slides(slide_candidates(find_transient_blobs(video, range, options.min_contrast),
                                       std::max(info.width, info.height), options));
  std::vector<BodyTracks> results;
  for (std::size_t i = 0; i < slides.size(); ++i) {
    FrameRange frames = frames_of_slide(slides[i], info, range);
    if (std::optional<BodyTracks> tracks = followed_slide(video, slides[i], frames)) {
      results.push_back(std::move(*tracks));
    }
  }
  if (results.empty()) {
    throw InputError(
        info.path.string(),
        fmt::format("nothing was seen to slide along a straight track in frames {} to {}",
                    range.first, range.last),
        "Point at the body with --ball X,Y,RADIUS or --object X,Y,WIDTH,HEIGHT, and "
        "name that frame with --from");
  }
  return results;
}

}  // namespace slipfit
