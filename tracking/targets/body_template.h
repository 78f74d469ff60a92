// A body of any shape as a layer in front of the background: image = colour + transparency *
// background (Porter and Duff, "Compositing digital images", 1984). What shows of the background
// inside the body's box is thereby explained, and does not pull on the body's position.
#pragma once

#include <opencv2/core.hpp>
#include <optional>

namespace slipfit {

// From a template's pixels, counted from its centre, to a frame's.
struct BodyPose {
  cv::Point2d centre;
  double angle_rad = 0.0;
  double scale = 1.0;

  [[nodiscard]] cv::Point2d to_frame(cv::Point2d in_template) const;
  [[nodiscard]] cv::Point2d to_template(cv::Point2d in_frame) const;
};

// Luma and weighted chroma, so that the Euclidean distance is the colour distance.
using ColourImage = cv::Mat_<cv::Vec3f>;

// A part of a frame and the background there.
struct LayeredView {
  ColourImage image;
  ColourImage background;
  cv::Point origin;  // In the frame.

  // From two colour pictures, smoothed for a template whose pixels are `scale` times the frame's.
  [[nodiscard]] static LayeredView of(const cv::Mat& picture, const cv::Mat& background,
                                      cv::Point origin, double scale);
};

// A view, resampled to a template's pixels.
struct RectifiedPatch {
  ColourImage image;
  ColourImage background;
  cv::Mat_<uchar> seen;  // 0 beyond the view.
};
[[nodiscard]] RectifiedPatch rectified(const LayeredView& view, const BodyPose& pose,
                                       cv::Size size);

struct BodyTemplate {
  ColourImage colour;            // Premultiplied by the opacity.
  cv::Mat_<float> transparency;  // 0 on the body, 1 beside it, and in between in its shadow.
  cv::Mat_<float> variance;      // The expected squared residual.
  cv::Rect box;                  // The body's; around it is a margin.
  float contrast = 0.0F;         // The RMS colour distance of the body from the background.
};

// The size of the template of a body of this size, with its margin.
[[nodiscard]] cv::Size template_size(cv::Size box);

// Takes for the body whatever differs from the background.
[[nodiscard]] BodyTemplate cut_template(const RectifiedPatch& patch, cv::Size box);

// As seen while it moves by `streak`, in its own pixels.
[[nodiscard]] BodyTemplate motion_blurred(const BodyTemplate& body, cv::Point2d streak);

// The cost of one pixel's residual, from 0 to 1 (Geman and McClure's loss).
[[nodiscard]] inline float residual_cost(const cv::Vec3f& residual, float contrast) {
  const float squared = residual.dot(residual);
  return squared / (squared + 0.25F * contrast * contrast);
}

}  // namespace slipfit
