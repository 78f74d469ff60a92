// Follows a body of any shape from frame to frame, to about a pixel.
#pragma once

#include <optional>
#include <vector>

#include "acquisition/video/video_frame.h"
#include "tracking/targets/object_options.h"

namespace slipfit {

// A frame, and the background model behind it.
struct FrameOnBackground {
  VideoFrame frame;
  cv::Mat background;
  cv::Matx33d background_from_frame;
};

// A running template keeps up with changes of light and aspect, and the first one corrects its
// drift (Matthews, Ishikawa and Baker, "The template update problem", 2004).
class ObjectFollower {
 public:
  ObjectFollower(const FrameOnBackground& first, const BodyPose& pose, cv::Size box,
                 const ObjectOptions& options);

  // `periods` after the frame before. Empty where the body is not found.
  [[nodiscard]] std::optional<BodyPose> follow(const FrameOnBackground& next, double periods);

  [[nodiscard]] cv::Point2d velocity() const { return velocity_; }  // In pixels a frame period.
  [[nodiscard]] float contrast() const { return first_contrast_; }

 private:
  [[nodiscard]] double size_px() const;
  [[nodiscard]] BodyPose predicted() const;
  [[nodiscard]] LayeredView view_about(const FrameOnBackground& frame, cv::Point2d centre) const;
  [[nodiscard]] TemplateMatch match_at(const FrameOnBackground& frame, cv::Point2d centre) const;
  [[nodiscard]] std::vector<TemplateMatch> matches_within(const FrameOnBackground& frame,
                                                          cv::Point2d centre,
                                                          double reach_px) const;
  [[nodiscard]] bool is_recognised(const TemplateMatch& match) const;
  [[nodiscard]] std::optional<TemplateMatch> find(const FrameOnBackground& frame);
  [[nodiscard]] bool had_lookalike();
  void learn(const FrameOnBackground& frame, const TemplateMatch& match);

  ObjectOptions options_;
  BodyTemplate first_;
  BodyTemplate running_;
  float first_contrast_ = 0.0F;
  double usual_cost_ = 0.15;
  double usual_surprise_px_ = 0.0;  // How far from the prediction it has been of late.
  // When the body was last seen:
  FrameOnBackground last_frame_;
  BodyPose pose_;
  cv::Point2d velocity_;
  cv::Point2d acceleration_;
  double spin_rad_ = 0.0;
  int steps_ = 0;  // Two tell the acceleration.
  std::optional<bool> had_lookalike_;
  double periods_since_ = 0.0;
};

// The square of a frame, cut to it, that holds the template at this pose and a little more.
[[nodiscard]] cv::Rect region_about(const BodyPose& pose, cv::Size box, cv::Size frame);

}  // namespace slipfit
