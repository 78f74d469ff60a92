#include "reports/overlay/overlay.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "acquisition/video/encoding.h"
#include "base/launch_track.h"
#include "tracking/image/travel_line.h"

namespace slipfit {
namespace {

const cv::Scalar kMeasured(61, 245, 140);
const cv::Scalar kModel(255, 110, 220);
const cv::Scalar kRuler(77, 216, 255);
const cv::Scalar kLit(255, 216, 61);
const cv::Scalar kUnlit(190, 190, 190);
const cv::Scalar kWhite(255, 255, 255);
constexpr int kLongerSidePx = 1280;
constexpr int kRowPx = 30;  // Of the caption under the picture.
constexpr int kCaptionRows = 3;
constexpr int kCaptionWidthPx = 640;

// An image that shows the picture from `corner` on, `zoom` times as large.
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
    constexpr int kFractionBits = 4;
    constexpr double kFine = 1 << kFractionBits;
    const int radius = cvRound(radius_px * zoom * kFine);
    const int period_deg = is_dashed ? 30 : 360;
    for (int from = 0; from < 360; from += period_deg) {
      cv::ellipse(image, cv::Point(at(centre) * kFine), {radius, radius}, 0.0, from,
                  from + (is_dashed ? period_deg / 2 : period_deg), colour, 2, cv::LINE_AA,
                  kFractionBits);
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

// Draws the frames of one launch.
class Painter {
 public:
  Painter(const LaunchRecord& record, const LaunchResult& result, int slowed)
      : track_(to_launch_track(record.measurement)),
        evidence_(record.evidence.value()),
        slowed_(slowed) {
    zoom_ = 1.0 * kLongerSidePx / std::max(evidence_.picture_width, evidence_.picture_height);
    if (!result.channels.empty() && result.time_s.size() == track_.points.size()) result_ = &result;
    for (std::size_t i = 0; i < track_.points.size(); ++i) {
      if (track_.points[i].ball && track_.points[i].displacement_m) seen_.push_back(i);
    }
  }

  [[nodiscard]] cv::Size picture_size() const {  // Even, for the encoder.
    return {2 * cvRound(evidence_.picture_width * zoom_ / 2),
            2 * cvRound(evidence_.picture_height * zoom_ / 2)};
  }
  [[nodiscard]] cv::Size size() const {
    return {std::max(picture_size().width, kCaptionWidthPx),
            picture_size().height + kCaptionRows * kRowPx + kRowPx / 3};
  }

  // `sway` is how far the scene has moved since the frame in which the ruler is given.
  [[nodiscard]] cv::Mat paint(const cv::Mat& rgb, std::size_t index, cv::Point2d sway) const {
    cv::Mat image(size(), CV_8UC3, cv::Scalar());
    Canvas picture{image({{}, picture_size()}), {}, zoom_};
    cv::resize(rgb, picture.image, picture_size(), 0, 0,
               zoom_ < 1.0 ? cv::INTER_AREA : cv::INTER_LINEAR);
    for (const RulerTick& tick : evidence_.ruler.ticks) {
      picture.ring(to_point(tick.place) + sway, 3.0 / zoom_, kRuler);
    }
    if (evidence_.release_led) draw_led(picture, *evidence_.release_led, "1", index, sway);
    if (evidence_.detach_led) draw_led(picture, *evidence_.detach_led, "2", index, sway);
    draw_balls(picture, index);
    draw_close_up(rgb, picture.image, index);
    write_caption(image, index);
    return image;
  }

 private:
  [[nodiscard]] bool is_lit(const LedTrace& led, std::size_t index) const {
    const int last = static_cast<int>(led.light.size()) - 1;
    return last >= 0 &&
           led.light[std::clamp(track_.points[index].frame - led.first_frame, 0, last)] > 0.5;
  }

  void draw_led(Canvas& picture, const LedTrace& led, const std::string& name, std::size_t index,
                cv::Point2d sway) const {
    const cv::Scalar& colour = is_lit(led, index) ? kLit : kUnlit;
    const cv::Point2d centre = to_point(led.place.centre) + sway;
    const double radius_px = led.place.radius_px + 6.0 / zoom_;
    picture.ring(centre, radius_px, colour);
    write(picture.image, picture.at(centre) - cv::Point2d(6.0, radius_px * zoom_ + 11.0), name,
          colour);
  }

  [[nodiscard]] std::size_t nearest_seen(std::size_t index) const {
    return *std::ranges::min_element(
        seen_, {}, [&](std::size_t i) { return std::max(i, index) - std::min(i, index); });
  }

  // From the nearest measured ball, so that the camera's sway and perspective apply to both alike.
  [[nodiscard]] std::optional<Circle> model_ball(std::size_t index) const {
    if (result_ == nullptr || seen_.size() < 2) return std::nullopt;
    const Channel& xi = result_->channels.front();
    const std::size_t anchor = nearest_seen(index);
    if (!xi.model[index] || !xi.measured[anchor]) return std::nullopt;
    const TrackPoint& first = track_.points[seen_.front()];
    const TrackPoint& last = track_.points[seen_.back()];
    const double travel_m = *last.displacement_m - *first.displacement_m;
    if (travel_m <= 0.0) return std::nullopt;
    const cv::Point2d px_per_m =
        (to_point(last.ball->centre) - to_point(first.ball->centre)) / travel_m;
    const Circle& ball = *track_.points[anchor].ball;
    return Circle{
        to_pixel(to_point(ball.centre) + px_per_m * (*xi.model[index] - *xi.measured[anchor])),
        ball.radius_px};
  }

  void draw_balls(Canvas& canvas, std::size_t index) const {
    if (const auto& ball = track_.points[index].ball)
      canvas.ring(to_point(ball->centre), ball->radius_px, kMeasured);
    if (const auto ball = model_ball(index))
      canvas.ring(to_point(ball->centre), ball->radius_px, kModel, true);
  }

  // In the corner that is furthest from the ball's path and the LEDs.
  void draw_close_up(const cv::Mat& rgb, cv::Mat& picture, std::size_t index) const {
    constexpr double kRadiiAcross = 3.0;
    if (seen_.empty()) return;
    const int side = std::min(picture.cols, picture.rows) / 3;
    const Canvas whole{{}, {}, zoom_};
    const auto clearance = [&](const cv::Point& corner) {
      const cv::Point2d middle = corner + cv::Point(side, side) / 2;
      double least = kLongerSidePx;
      const auto avoid = [&](const Circle& place) {
        least = std::min(least, cv::norm(whole.at(to_point(place.centre)) - middle));
      };
      for (const std::size_t i : seen_) avoid(*track_.points[i].ball);
      for (const auto* led : {&evidence_.release_led, &evidence_.detach_led}) {
        if (*led) avoid((*led)->place);
      }
      for (const RulerTick& tick : evidence_.ruler.ticks) avoid({tick.place});
      return least;
    };
    const cv::Point far(picture.cols - side, picture.rows - side);
    const std::array corners{cv::Point(), cv::Point(far.x, 0), cv::Point(0, far.y), far};
    const cv::Point corner = *std::ranges::max_element(corners, {}, clearance);

    const Circle& ball = *track_.points[nearest_seen(index)].ball;
    const double span_px = kRadiiAcross * track_.points[seen_.front()].ball->radius_px;
    Canvas inset{picture({corner, cv::Size(side, side)}),
                 to_point(ball.centre) - cv::Point2d(span_px - 1.0, span_px - 1.0) / 2.0,
                 side / span_px};
    const cv::Point2d origin = inset.at({});
    cv::warpAffine(rgb, inset.image, cv::Matx23d(inset.zoom, 0, origin.x, 0, inset.zoom, origin.y),
                   inset.image.size());
    draw_balls(inset, index);
    cv::rectangle(inset.image, {0, 0, side, side}, kWhite);
  }

  void write_caption(cv::Mat& image, std::size_t index) const {
    const TrackPoint& point = track_.points[index];
    const auto row = [&](int number) {
      return cv::Point(kRowPx / 2, picture_size().height + (number + 1) * kRowPx - 4);
    };
    const double release_s = track_.release ? track_.release->time_s : track_.points.front().time_s;
    const double time_s = result_ != nullptr ? result_->time_s[index] : point.time_s - release_s;
    write(image, row(0),
          fmt::format("frame {:<6} t = {:+.4f} s    slowed {} times", point.frame, time_s, slowed_),
          kWhite);

    cv::Point next = row(1);
    const auto length_text = [](const char* name, const std::optional<double>& length_m) {
      return length_m ? fmt::format("{} {:06.2f} mm", name, 1e3 * *length_m)
                      : fmt::format("{}: none", name);
    };
    if (result_ != nullptr) {
      next =
          write(image, next, length_text("measured xi", result_->channels.front().measured[index]),
                kMeasured);
      write(image, next, length_text("model", result_->channels.front().model[index]), kModel);
    } else {
      write(image, next, length_text("measured travel", point.displacement_m), kMeasured);
    }

    next =
        write(image, row(2), fmt::format("ruler {:.3f} px/mm", evidence_.ruler.px_per_mm), kRuler);
    int number = 0;
    for (const auto* led : {&evidence_.release_led, &evidence_.detach_led}) {
      const bool lit = *led && is_lit(**led, index);
      const char* state = lit ? "lit   " : "dark";
      next = write(image, next, fmt::format("LED {} {}", ++number, *led ? state : "not found"),
                   lit ? kLit : kUnlit);
    }
  }

  LaunchTrack track_;
  const LaunchEvidence& evidence_;
  const LaunchResult* result_ = nullptr;  // Null if the launch was not fitted.
  std::vector<std::size_t> seen_;         // The points that have a ball.
  int slowed_;
  double zoom_ = 1.0;
};

// Keeps the ruler's marks on the ruler when the camera moved.
class RulerFollower {
 public:
  RulerFollower(const VideoSource& video, const LaunchRecord& record) {
    constexpr int kMarginPx = 64;
    const LaunchEvidence& evidence = record.evidence.value();
    const auto& findings = record.measurement.findings;
    if (evidence.ruler.ticks.empty() ||
        std::ranges::find(findings, FindingKind::camera_moved, &Finding::kind) == findings.end()) {
      return;
    }
    const auto frame = video.read({evidence.overview.frame, evidence.overview.frame})->next();
    if (!frame) return;
    const cv::Point margin(kMarginPx, kMarginPx);
    const cv::Rect ruler(to_point(evidence.ruler.ticks.front().place),
                         to_point(evidence.ruler.ticks.back().place));
    area_ = cv::Rect(ruler.tl() - margin, ruler.br() + margin) & cv::Rect({}, frame->luma.size());
    cv::createHanningWindow(window_, area_.size(), CV_32F);
    frame->luma(area_).convertTo(reference_, CV_32F);
  }

  [[nodiscard]] cv::Point2d sway(const VideoFrame& frame) const {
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

}  // namespace

void write_overlay(const VideoSource& video, const LaunchRecord& record, const LaunchResult& result,
                   const std::filesystem::path& path) {
  constexpr double kLeastSlowing = 4.0;
  constexpr int kFastestHz = 30;
  const LaunchTrack track = to_launch_track(record.measurement);
  const int rate_hz = std::clamp(cvRound(track.frame_rate_hz / kLeastSlowing), 1, kFastestHz);
  const Painter painter(record, result, cvRound(track.frame_rate_hz / rate_hz));
  const RulerFollower follower(video, record);
  VideoWriter writer(path, painter.size().width, painter.size().height, rate_hz);
  const auto reader = video.read({track.points.front().frame, track.points.back().frame});
  while (const std::optional<VideoFrame> frame = reader->next()) {
    const auto point = std::ranges::find(track.points, frame->index, &TrackPoint::frame);
    if (point == track.points.end()) continue;
    writer.add(painter.paint(to_rgb(*frame), point - track.points.begin(), follower.sway(*frame)));
  }
  writer.finish();
}

}  // namespace slipfit
