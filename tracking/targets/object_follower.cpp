#include "tracking/targets/object_follower.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tracking/image/colour_picture.h"
#include "tracking/targets/detections.h"
#include "tracking/targets/scene.h"

namespace slipfit {
namespace {

constexpr double kMinVisibleFraction = 0.6;
constexpr double kMaxCoastingPeriods = 4.0;  // For which a lost body's motion predicts anything.
constexpr double kClearForeground = 0.35;    // A background cost that no ghost in the model gives.

// The picture, and the background in its light.
std::pair<cv::Mat, cv::Mat> layers_of(const FrameOnBackground& frame, const cv::Rect& region) {
  const cv::Mat picture = colour_picture(frame.frame, region);
  const cv::Mat behind = view_of(frame.background, frame.background_from_frame, region);
  return {picture, brightened(behind, light_gain(picture, behind))};
}

}  // namespace

cv::Rect region_about(const BodyPose& pose, cv::Size box, cv::Size frame) {
  const cv::Size size = template_size(box);
  const double reach_px = 0.6 * pose.scale * std::hypot(size.width, size.height);
  const cv::Point2d centre(std::clamp(pose.centre.x, 0.0, frame.width - 1.0),
                           std::clamp(pose.centre.y, 0.0, frame.height - 1.0));
  return square_about(centre, reach_px) & cv::Rect({}, frame);
}

ObjectFollower::ObjectFollower(const FrameOnBackground& first, const BodyPose& pose, cv::Size box,
                               const ObjectOptions& options)
    : options_(options), first_{.box = {{}, box}}, last_frame_(first), pose_(pose) {
  const RectifiedPatch patch = rectified(view_about(first, pose.centre), pose, template_size(box));
  first_ = cut_template(patch, box);
  running_ = cut_template(patch, box);
  usual_surprise_px_ = 0.5 * size_px();
  first_contrast_ = first_.contrast;
}

double ObjectFollower::size_px() const { return pose_.scale * std::sqrt(first_.box.area()); }

BodyPose ObjectFollower::predicted() const {
  const double t = std::min(periods_since_, kMaxCoastingPeriods);
  return {pose_.centre + t * velocity_ + 0.5 * t * (t + 1.0) * acceleration_,
          pose_.angle_rad + t * spin_rad_, pose_.scale};
}

LayeredView ObjectFollower::view_about(const FrameOnBackground& frame, cv::Point2d centre) const {
  const cv::Rect region =
      region_about({centre, 0.0, pose_.scale}, first_.box.size(), frame.frame.luma.size());
  const auto [picture, behind] = layers_of(frame, region);
  return LayeredView::of(picture, behind, region.tl(), pose_.scale);
}

TemplateMatch ObjectFollower::match_at(const FrameOnBackground& frame, cv::Point2d centre) const {
  BodyPose guess = predicted();
  guess.centre = centre;
  const cv::Point2d velocity = (centre - pose_.centre) / std::max(periods_since_, 1.0);
  const LayeredView view = view_about(frame, centre);
  const TemplateMatch anchored =
      align_template(first_, view, guess, velocity, options_.pose_change);
  constexpr double kUnchangedCost = 0.12;
  if (anchored.costs.body < kUnchangedCost) return anchored;
  TemplateMatch match = align_template(running_, view, guess, velocity, options_.pose_change);
  if (anchored.costs.body < 1.5 * match.costs.body) {
    match.pose = anchored.pose;
    match.costs.body = std::min(match.costs.body, anchored.costs.body);
  }
  return match;
}

std::vector<TemplateMatch> ObjectFollower::matches_within(const FrameOnBackground& frame,
                                                          cv::Point2d centre,
                                                          double reach_px) const {
  const double half_px = 0.5 * pose_.scale * std::max(first_.box.width, first_.box.height);
  const cv::Rect region =
      square_about(centre, reach_px + half_px) & cv::Rect({}, frame.frame.luma.size());
  if (region.empty()) return {};
  const auto [picture, behind] = layers_of(frame, region);
  const BodyTemplate& body = periods_since_ > kMaxCoastingPeriods ? first_ : running_;
  std::vector<TemplateMatch> matches;
  for (const cv::Point2d found : search_template(body, predicted(), picture, behind, region.tl())) {
    matches.push_back(match_at(frame, found));
  }
  return matches;
}

// Whether its appearance alone says that this is the body.
bool ObjectFollower::is_recognised(const TemplateMatch& match) const {
  return match.visible_fraction > kMinVisibleFraction &&
         match.costs.body < usual_cost_ + options_.max_cost_rise &&
         match.costs.body < 0.7 * options_.max_cost_ratio * match.costs.background;
}

// What was in view elsewhere while the body was seen is not the body, however like it.
bool ObjectFollower::had_lookalike() {
  if (!had_lookalike_) {
    had_lookalike_ = std::ranges::any_of(
        matches_within(last_frame_, pose_.centre, 2.0 * options_.search_reach * size_px()),
        [&](const TemplateMatch& match) {
          return cv::norm(match.pose.centre - pose_.centre) > size_px() && is_recognised(match);
        });
  }
  return *had_lookalike_;
}

std::optional<TemplateMatch> ObjectFollower::find(const FrameOnBackground& frame) {
  const cv::Point2d expected = predicted().centre;
  const double gate_px = size_px() * (steps_ == 0 ? 1.5 : 0.75) + 0.5 * cv::norm(velocity_);
  const auto surprise = [&](const TemplateMatch& match) {
    return cv::norm(match.pose.centre - expected) / gate_px;
  };
  constexpr double kMaxSigmasOff = 3.0;
  const auto sigmas_off = [&](const TemplateMatch& match) {
    return cv::norm(match.pose.centre - expected) /
           (0.12 * size_px() + usual_surprise_px_ * periods_since_);
  };
  const auto is_plausible = [&](const TemplateMatch& match) {
    if (surprise(match) > 1.0 || match.visible_fraction < kMinVisibleFraction) return false;
    if (is_recognised(match)) return true;
    if (sigmas_off(match) > kMaxSigmasOff) return false;
    // Where the body rests for long it is in the background model too, and cannot beat that.
    if (match.costs.body < usual_cost_ + 0.5 * options_.max_cost_rise) return true;
    return periods_since_ <= kMaxCoastingPeriods &&
           match.costs.body < options_.max_cost_ratio * match.costs.background;
  };
  const auto total_cost = [&](const TemplateMatch& match) {
    // Another part of the body may look more like the template, but is not where it should be.
    const double sigmas = sigmas_off(match);
    return match.costs.body - 0.5 * match.costs.background +
           0.08 * std::min(std::log1p(sigmas * sigmas), 4.0);
  };
  std::optional<TemplateMatch> best;
  const auto consider = [&](const TemplateMatch& match) {
    if (best && total_cost(match) >= total_cost(*best)) return;
    if (is_plausible(match) || (is_recognised(match) && !had_lookalike())) best = match;
  };
  consider(match_at(frame, expected));
  if (best && steps_ > 0 && best->costs.body < 1.3 * usual_cost_ + 0.02 &&
      cv::norm(best->pose.centre - expected) < 0.1 * size_px()) {
    return best;
  }
  for (const TemplateMatch& match : matches_within(frame, expected, gate_px)) consider(match);
  if (best && is_recognised(*best)) return best;
  const double reach_px = options_.search_reach * size_px() + cv::norm(velocity_);
  for (const TemplateMatch& match : matches_within(frame, pose_.centre, reach_px)) consider(match);
  return best;
}

void ObjectFollower::learn(const FrameOnBackground& frame, const TemplateMatch& match) {
  constexpr double kCostRate = 0.2;
  usual_cost_ = std::lerp(usual_cost_, std::min(match.costs.body, usual_cost_ + 0.2), kCostRate);
  usual_surprise_px_ =
      std::lerp(usual_surprise_px_, cv::norm(match.pose.centre - predicted().centre), 0.4);
  const cv::Point2d velocity = (match.pose.centre - pose_.centre) / periods_since_;
  // Halved, since the next prediction takes the noise of three positions, or a bounce.
  acceleration_ = steps_ > 0 ? 0.5 * (velocity - velocity_) / periods_since_ : cv::Point2d();
  spin_rad_ = 0.8 * (match.pose.angle_rad - pose_.angle_rad) / periods_since_;
  velocity_ = velocity;
  pose_ = match.pose;
  last_frame_ = frame;
  had_lookalike_.reset();
  periods_since_ = 0.0;
  ++steps_;
  if (match.costs.background < kClearForeground || match.visible_fraction < 0.99) return;
  // Its aspect changes with the distance that it travels, rather than with time.
  const double rate = std::clamp(cv::norm(velocity) / size_px(), 0.1, 0.7);
  const BodyTemplate now = cut_template(
      rectified(view_about(frame, pose_.centre), pose_, first_.colour.size()), first_.box.size());
  // Costs are relative to the contrast, which falls where the scene is more like the body.
  const float contrast = std::lerp(running_.contrast, now.contrast, static_cast<float>(rate));
  first_.contrast = running_.contrast = std::max(contrast, 0.5F * first_contrast_);
  cv::addWeighted(running_.colour, 1.0 - rate, now.colour, rate, 0.0, running_.colour);
  cv::addWeighted(running_.transparency, 1.0 - rate, now.transparency, rate, 0.0,
                  running_.transparency);
}

std::optional<BodyPose> ObjectFollower::follow(const FrameOnBackground& next, double periods) {
  periods_since_ += periods;
  const std::optional<TemplateMatch> match = next.frame.damaged ? std::nullopt : find(next);
  if (!match) return std::nullopt;
  learn(next, *match);
  return pose_;
}

}  // namespace slipfit
