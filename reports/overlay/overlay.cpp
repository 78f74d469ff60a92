#include "reports/overlay/overlay.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "acquisition/video/encoding.h"
#include "reports/messages/numbers.h"
#include "reports/overlay/model_position.h"

namespace slipfit {
namespace {

const cv::Scalar kMeasured(61, 245, 140);
const cv::Scalar kModel(255, 110, 220);
const cv::Scalar kRuler(77, 216, 255);
const cv::Scalar kLit(255, 216, 61);
const cv::Scalar kUnlit(190, 190, 190);
const cv::Scalar kWhite(255, 255, 255);
constexpr int kLongerSidePx = 1280;
constexpr int kRowPx = 30;  // Of the caption under the image.
constexpr int kCaptionWidthPx = 640;
constexpr std::size_t kMaxCaptionChannels = 4;
constexpr int kFractionBits = 4;  // Of OpenCV's fixed-point coordinates.
constexpr double kFine = 1 << kFractionBits;

cv::Point2d point_of(Pixel pixel) { return {pixel.x, pixel.y}; }

// An image that shows the frame from `corner` on, `zoom` times as large.
struct Canvas {
  cv::Mat image;
  cv::Point2d corner;
  double zoom = 1.0;

  [[nodiscard]] cv::Point2d at(cv::Point2d place) const {
    const cv::Point2d half(0.5, 0.5);
    return (place - corner + half) * zoom - half;
  }

  void ring(cv::Point2d centre, double radius_px, const cv::Scalar& colour,
            bool is_dashed = false) {
    const int radius = cvRound(radius_px * zoom * kFine);
    constexpr double kSmallRadiusPx = 30.0;  // Below this, short dashes would run together.
    const int dash_deg = radius_px * zoom < kSmallRadiusPx ? 120 : 30;
    const int period_deg = is_dashed ? dash_deg : 360;
    for (int from = 0; from < 360; from += period_deg) {
      cv::ellipse(image, cv::Point(at(centre) * kFine), {radius, radius}, 0.0, from,
                  from + (is_dashed ? period_deg / 2 : period_deg), colour, 2, cv::LINE_AA,
                  kFractionBits);
    }
  }

  // A ring round a ball, and a box round any other body.
  void outline(const Target& body, const cv::Scalar& colour, bool is_dashed = false) {
    const cv::Point2d centre = point_of(body.centre);
    if (body.is_ball) {
      ring(centre, body.radius_px(), colour, is_dashed);
      return;
    }
    const cv::Point2d right(body.width_px / 2.0, 0.0);
    const cv::Point2d down(0.0, body.height_px / 2.0);
    const int pieces = is_dashed ? 7 : 1;
    for (const auto& [side, along] : {std::pair(right, down), std::pair(-right, down),
                                      std::pair(down, right), std::pair(-down, right)}) {
      const auto end = [&, start = centre + side - along, step = 2.0 * along / pieces](int i) {
        return cv::Point(at(start + step * i) * kFine);
      };
      for (int i = 0; i < pieces; i += 2) {
        cv::line(image, end(i), end(i + 1), colour, 2, cv::LINE_AA, kFractionBits);
      }
    }
  }
};

// Returns where the next words may start.
cv::Point write(cv::Mat& image, cv::Point start, const std::string& text,
                const cv::Scalar& colour) {
  constexpr double kScale = 0.65;
  constexpr int kGapPx = 24;
  const int width = cv::getTextSize(text, cv::FONT_HERSHEY_DUPLEX, kScale, 1, nullptr).width;
  cv::rectangle(image, start + cv::Point(-4, -19), start + cv::Point(width + 3, 7), cv::Scalar(),
                cv::FILLED);
  cv::putText(image, text, start, cv::FONT_HERSHEY_DUPLEX, kScale, colour, 1, cv::LINE_AA);
  return start + cv::Point(width + kGapPx, 0);
}

// OpenCV's font has only ASCII.
std::string caption_value(const std::string& name, const std::optional<double>& value,
                          const std::string& si_name) {
  const ShownUnit unit = lab_unit(si_name);
  if (!value) return fmt::format("{}: none", name);
  return fmt::format("{} {:7.2f} {}", name, *value * unit.factor,
                     si_name == "rad" ? "deg"
                     : si_name == "m" ? unit.name
                                      : si_name);
}

// Draws the frames of one launch.
class Painter {
 public:
  Painter(cv::Size source, const Measurement& measurement, const LaunchEvidence& evidence,
          const LaunchResult& result, int slowed)
      : measurement_(measurement),
        evidence_(evidence),
        result_(result),
        is_fitted_(!result.channels.empty() && result.time_s.size() == measurement.frame.size()),
        slowed_(slowed),
        zoom_(1.0 * kLongerSidePx / std::max(source.width, source.height)),
        // Even, for the encoder.
        scene_size_(2 * cvRound(source.width * zoom_ / 2), 2 * cvRound(source.height * zoom_ / 2)) {
    if (evidence.release_led) leds_.emplace_back("1", &*evidence.release_led);
    if (evidence.detach_led) leds_.emplace_back("2", &*evidence.detach_led);
    for (std::size_t i = 0; !measurement.bodies.empty() && i < measurement.frame.size(); ++i) {
      if (measurement.bodies[0][i]) seen_.push_back(i);
    }
    inset_ = clearest_corner();
  }

  [[nodiscard]] cv::Size size() const {
    const bool has_last_row = !leds_.empty() || evidence_.ruler.px_per_mm > 0.0;
    const int rows = 1 + static_cast<int>(caption_channels()) + (has_last_row ? 1 : 0);
    return {std::max(scene_size_.width, kCaptionWidthPx),
            scene_size_.height + rows * kRowPx + kRowPx / 3};
  }

  // `camera_shift` is how far the scene has moved since the frame in which the ruler is given.
  [[nodiscard]] cv::Mat paint(const cv::Mat& rgb, std::size_t row, cv::Point2d camera_shift) const {
    cv::Mat image(size(), CV_8UC3, cv::Scalar());
    Canvas scene{image({{}, scene_size_}), {}, zoom_};
    cv::resize(rgb, scene.image, scene_size_, 0, 0,
               zoom_ < 1.0 ? cv::INTER_AREA : cv::INTER_LINEAR);
    for (const RulerTick& tick : evidence_.ruler.ticks) {
      scene.ring(point_of(tick.place) + camera_shift, 3.0 / zoom_, kRuler);
    }
    for (const auto& [name, led] : leds_) {
      const cv::Scalar& colour = is_lit(*led, row) ? kLit : kUnlit;
      const cv::Point2d centre = point_of(led->place.centre) + camera_shift;
      const double radius_px = led->place.radius_px + 6.0 / zoom_;
      scene.ring(centre, radius_px, colour);
      write(scene.image, scene.at(centre) - cv::Point2d(6.0, radius_px * zoom_ + 11.0), name,
            colour);
    }
    draw_bodies(scene, row);
    draw_close_up(rgb, scene.image, row);
    write_caption(image, row);
    return image;
  }

 private:
  [[nodiscard]] std::size_t caption_channels() const {
    return std::min(is_fitted_ ? result_.channels.size() : measurement_.channels.size(),
                    kMaxCaptionChannels);
  }

  [[nodiscard]] bool is_lit(const LedTrace& led, std::size_t row) const {
    const int last = static_cast<int>(led.light.size()) - 1;
    return last >= 0 &&
           led.light[std::clamp(measurement_.frame[row] - led.first_frame, 0, last)] > 0.5;
  }

  void draw_bodies(Canvas& canvas, std::size_t row) const {
    for (std::size_t i = 0; i < measurement_.bodies.size(); ++i) {
      if (const auto& body = measurement_.bodies[i][row]) canvas.outline(*body, kMeasured);
      if (const auto body = model_position(measurement_, result_, i, row)) {
        canvas.outline(*body, kModel, true);
      }
    }
  }

  // The square that is furthest from the bodies' paths, the LEDs and the ruler.
  [[nodiscard]] cv::Rect clearest_corner() const {
    const int side = std::min(scene_size_.width, scene_size_.height) / 3;
    const Canvas whole{{}, {}, zoom_};
    const auto clearance = [&](const cv::Point& corner) {
      const cv::Point2d middle = corner + cv::Point(side, side) / 2;
      double least = kLongerSidePx;
      const auto avoid = [&](Pixel position) {
        least = std::min(least, cv::norm(whole.at(point_of(position)) - middle));
      };
      for (const auto& track : measurement_.bodies) {
        for (const auto& body : track) {
          if (body) avoid(body->centre);
        }
      }
      for (const auto& [name, led] : leds_) avoid(led->place.centre);
      for (const RulerTick& tick : evidence_.ruler.ticks) avoid(tick.place);
      return least;
    };
    const cv::Point far(scene_size_.width - side, scene_size_.height - side);
    const std::array corners{cv::Point(), cv::Point(far.x, 0), cv::Point(0, far.y), far};
    return {*std::ranges::max_element(corners, {}, clearance), cv::Size(side, side)};
  }

  // Of the first body, unless the scene shows it as large.
  void draw_close_up(const cv::Mat& rgb, cv::Mat& scene, std::size_t row) const {
    constexpr double kSizesAcross = 1.5;
    if (seen_.empty()) return;
    const auto& track = measurement_.bodies[0];
    const Target& first = *track[seen_.front()];
    const double span_px = kSizesAcross * std::max(first.width_px, first.height_px);
    if (span_px * zoom_ >= inset_.width) return;
    const std::size_t shown = *std::min(std::ranges::lower_bound(seen_, row), seen_.end() - 1);
    Canvas inset{scene(inset_),
                 point_of(track[shown]->centre) - cv::Point2d(span_px - 1.0, span_px - 1.0) / 2.0,
                 inset_.width / span_px};
    const cv::Point2d origin = inset.at({});
    cv::warpAffine(rgb, inset.image, cv::Matx23d(inset.zoom, 0, origin.x, 0, inset.zoom, origin.y),
                   inset.image.size());
    draw_bodies(inset, row);
    cv::rectangle(inset.image, {{}, inset_.size()}, kWhite);
  }

  void write_caption(cv::Mat& image, std::size_t row) const {
    int line = 0;
    const auto new_line = [&] {
      return cv::Point(kRowPx / 2, scene_size_.height + ++line * kRowPx - 4);
    };
    std::string clock = fmt::format("frame {:<6}", measurement_.frame[row]);
    if (measurement_.frame_rate_hz > 0.0 && row < measurement_.rows()) {
      clock += fmt::format(" t = {:+.4f} s    slowed {} times",
                           (is_fitted_ ? result_.time_s : measurement_.time_s)[row], slowed_);
    }
    write(image, new_line(), clock, kWhite);
    for (std::size_t i = 0; i < caption_channels(); ++i) {
      if (!is_fitted_) {
        const MeasuredChannel& channel = measurement_.channels[i];
        write(image, new_line(), caption_value(channel.name, channel.values[row], channel.unit),
              kMeasured);
        continue;
      }
      const Channel& channel = result_.channels[i];
      const cv::Point next =
          write(image, new_line(),
                caption_value("measured " + channel.name, channel.measured[row], channel.unit),
                kMeasured);
      if (row < channel.model.size())
        write(image, next, caption_value("model", channel.model[row], channel.unit), kModel);
    }
    cv::Point next = new_line();
    if (const double px_per_mm = evidence_.ruler.px_per_mm; px_per_mm > 0.0) {
      next = write(image, next, fmt::format("scale {:.3f} px/mm", px_per_mm), kRuler);
    }
    for (const auto& [name, led] : leds_) {
      const bool lit = is_lit(*led, row);
      next = write(image, next, fmt::format("LED {} {}", name, lit ? "lit   " : "dark"),
                   lit ? kLit : kUnlit);
    }
  }

  const Measurement& measurement_;
  const LaunchEvidence& evidence_;
  const LaunchResult& result_;
  bool is_fitted_;
  int slowed_;
  double zoom_;
  cv::Size scene_size_;
  std::vector<std::pair<std::string, const LedTrace*>> leds_;
  std::vector<std::size_t> seen_;  // The rows that have the first body.
  cv::Rect inset_;
};

// Keeps the ruler's marks on the ruler when the camera moved.
class RulerFollower {
 public:
  RulerFollower(const VideoSource& video, const LaunchEvidence& evidence,
                const std::vector<Finding>& findings) {
    constexpr int kMarginPx = 64;
    if (evidence.ruler.ticks.empty() ||
        std::ranges::find(findings, FindingKind::camera_moved, &Finding::kind) == findings.end()) {
      return;
    }
    const auto frame = video.read({evidence.overview.frame, evidence.overview.frame})->next();
    if (!frame) return;
    const cv::Point margin(kMarginPx, kMarginPx);
    const cv::Rect ruler(point_of(evidence.ruler.ticks.front().place),
                         point_of(evidence.ruler.ticks.back().place));
    area_ = cv::Rect(ruler.tl() - margin, ruler.br() + margin) & cv::Rect({}, frame->luma.size());
    cv::createHanningWindow(window_, area_.size(), CV_32F);
    frame->luma(area_).convertTo(reference_, CV_32F);
  }

  [[nodiscard]] cv::Point2d camera_shift(const VideoFrame& frame) const {
    if (reference_.empty() || frame.damaged) return {};
    cv::Mat seen;
    frame.luma(area_).convertTo(seen, CV_32F);
    return cv::phaseCorrelate(reference_.clone(), seen, window_);  // It may overwrite its inputs.
  }

 private:
  cv::Rect area_;
  cv::Mat window_;
  cv::Mat reference_;
};

void write_frames(const VideoSource& video, const Measurement& measurement,
                  const LaunchEvidence& evidence, const LaunchResult& result,
                  const std::filesystem::path& path) {
  constexpr double kMinSlowing = 4.0;
  constexpr int kMaxRateHz = 30;
  constexpr int kDefaultRateHz = 10;
  const double captured_hz = measurement.frame_rate_hz;
  const int rate_hz = captured_hz > 0.0
                          ? std::clamp(cvRound(captured_hz / kMinSlowing), 1, kMaxRateHz)
                          : kDefaultRateHz;
  const Painter painter({video.info().width, video.info().height}, measurement, evidence, result,
                        cvRound(captured_hz / rate_hz));
  const RulerFollower follower(video, evidence, measurement.findings);
  VideoWriter writer(path, painter.size().width, painter.size().height, rate_hz);
  const std::vector<int>& frames = measurement.frame;
  const auto reader = video.read({frames.at(0), frames.back()});
  while (const std::optional<VideoFrame> frame = reader->next()) {
    const auto row = std::ranges::lower_bound(frames, frame->index);
    if (row == frames.end() || *row != frame->index) continue;
    writer.add(painter.paint(to_rgb(*frame), row - frames.begin(), follower.camera_shift(*frame)));
  }
  writer.finish();
}

}  // namespace

void write_overlay(const VideoSource& video, const LaunchRecord& record, const LaunchResult& result,
                   const std::filesystem::path& path) {
  write_frames(video, record.measurement, record.evidence.value(), result, path);
}

void write_overlay(const VideoSource& video, const Measurement& measurement,
                   const std::filesystem::path& path) {
  write_frames(video, measurement, {}, {}, path);
}

}  // namespace slipfit
