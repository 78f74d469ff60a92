#include "tracking/scene/line_scale.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "base/input_error.h"
#include "base/statistics.h"
#include "tracking/image/travel_line.h"
#include "tracking/scene/camera_fit.h"
#include "tracking/stabilization/background.h"
#include "tracking/stabilization/landmark_motion.h"

namespace slipfit {

struct RulerScene {
  RulerView view;
  CameraFit rough_fit;
  BallLine rough_line;
};

namespace {

constexpr double kMillimetre = 1e-3;

cv::Point2d undistorted(const RulerView& view, cv::Point2d reference) {
  return view.lens ? view.lens->undistorted(reference) : reference;
}

// Where to look for ticks without a hint: first where rulers mostly are, and at the likeliest
// scale.
std::vector<SeedSearch> searches_near(const TravelLine& line, double px_per_mm, double radius_px) {
  constexpr double kReachRadii = 10.0;
  constexpr double kScaleFactor = 1.6;
  constexpr double kTurnRad = 0.07;  // Perspective turns a ruler against the ball's line.
  std::vector<SeedSearch> searches;
  for (const double scale : {1.0, 0.45, 2.2}) {  // The ball may not be the rig file's.
    for (const double turn : {0.0, kTurnRad, -kTurnRad}) {
      for (const double share : {0.0, -0.35, 0.35, -0.8, 0.8}) {
        if (scale != 1.0 && (turn != 0.0 || std::abs(share) > 0.5)) continue;
        const PictureAxes axes{
            line.axes.at(share * line.length_px, 0.0),
            line.axes.along * std::cos(turn) + line.axes.across() * std::sin(turn)};
        searches.push_back({axes, kReachRadii * radius_px, scale * px_per_mm, kScaleFactor});
      }
    }
  }
  return searches;
}

std::vector<SeedSearch> searches_between(const RulerPoints& marks) {
  constexpr double kReachMm = 12.0;
  constexpr double kScaleFactor = 1.2;
  const cv::Point2d span = marks.edge[1].place - marks.edge[0].place;
  const double px_per_mm = cv::norm(span) / (marks.edge[1].x_mm - marks.edge[0].x_mm);
  std::vector<SeedSearch> searches;
  for (const double share : {0.5, 0.25, 0.75}) {
    searches.push_back({{marks.edge[0].place + share * span, span / cv::norm(span)},
                        kReachMm * px_per_mm,
                        px_per_mm,
                        kScaleFactor});
  }
  return searches;
}

RulerPoints marked_points(const std::string& source, const Rig::Hints& hints,
                          const PictureAxes& travel, double sway_px) {
  constexpr double kClickPx = 0.7;
  constexpr double kShortestPx = 20.0;
  constexpr double kLeastCosine = 0.96;  // 16 degrees.
  if (!hints.ruler_marks_apart_m) {
    throw InputError(source, "hints.ruler_marks is given without the marks' distance",
                     "Add hints.ruler_marks_apart_mm to the rig file");
  }
  cv::Point2d first = to_point((*hints.ruler_marks)[0]);
  cv::Point2d second = to_point((*hints.ruler_marks)[1]);
  if (travel.u_of(second) < travel.u_of(first)) std::swap(first, second);
  const double length_px = cv::norm(second - first);
  if (length_px < kShortestPx || (second - first).dot(travel.along) < kLeastCosine * length_px) {
    throw InputError(source, "the two hints.ruler_marks do not lie well apart along the groove",
                     "Mark a length that is parallel to the ball's path, since any other is "
                     "foreshortened; `slipfit setup` lets you click on its ends");
  }
  const Uncertain& apart_m = *hints.ruler_marks_apart_m;
  // The marks were clicked in some frame of their own, so a swaying camera displaces them.
  const double sigma_px =
      std::hypot(kClickPx, length_px * apart_m.u / apart_m.value / std::sqrt(2.0));
  const double half_mm = 0.5 * apart_m.value / kMillimetre;
  return {.ticks = {{-half_mm, first, sigma_px}, {half_mm, second, sigma_px}},
          .edge = {{-half_mm, first, kClickPx}, {half_mm, second, kClickPx}},
          .edge_u_px = kClickPx + sway_px};
}

// The median of the centres in each of a few stretches of the travel.
BallLine ball_line(const RulerSurvey& survey, const RulerView& view,
                   std::span<const PathPoint> sightings, double shared_u_px) {
  constexpr int kStretches = 8;
  constexpr double kScatterShare = 0.5;
  const TravelLine line = travel_line(sightings);
  std::array<std::vector<double>, kStretches> along;
  std::array<std::vector<double>, kStretches> across;
  for (const auto& [frame, centre] : sightings) {
    const cv::Point2d place =
        undistorted(view, to_point(survey.motion.to_reference(frame, centre)));
    const double share = line.axes.u_of(place) / std::max(line.length_px, 1.0) + 0.5;
    const int stretch = std::clamp(static_cast<int>(share * kStretches), 0, kStretches - 1);
    along[stretch].push_back(line.axes.u_of(place));
    across[stretch].push_back(line.axes.v_of(place));
  }
  BallLine ball{.shared_u_px = shared_u_px, .scatter_px = kScatterShare * shared_u_px};
  for (int i = 0; i < kStretches; ++i) {
    if (along[i].empty()) continue;
    ball.centres.push_back(line.axes.at(median_of(along[i]), median_of(across[i])));
  }
  return ball;
}

void find_points(const Clip& clip, const RoughPath& path, const MeasureOptions& options,
                 const RulerSurvey& survey, RulerView& view) {
  const TravelLine line = travel_line(path.points);
  std::optional<RulerPoints> marks;
  if (options.hints.ruler_marks) {
    marks = marked_points(clip.source, options.hints, line.axes, survey.motion.largest_px);
  }
  std::vector<SeedSearch> searches =
      marks ? searches_between(*marks)
            : searches_near(line, path.radius_px / view.ball_radius_mm, path.radius_px);
  for (SeedSearch& search : searches) search.axes.origin -= corner_of(clip.view);
  const std::optional<RulerPoints> found =
      find_ruler_points(background_luma(clip, path, survey.motion), searches);
  if (!found && !marks) {
    throw InputError(clip.source, "no ruler with millimetre ticks was found beside the ball's path",
                     "Give two marks of a known length as hints.ruler_marks and "
                     "hints.ruler_marks_apart_mm in the rig file; `slipfit setup` lets you click "
                     "on them");
  }
  view.from_marks = !found;
  view.points = found ? *found : *marks;
  const cv::Point2d corner = found ? corner_of(clip.view) : cv::Point2d();
  for (auto* points : {&view.points.ticks, &view.points.edge}) {
    for (RulerPoint& point : *points) point.place = undistorted(view, point.place + corner);
  }
}

// Ticks that were miscounted, or an impossible offset, leave no camera that fits.
bool is_credible(const RulerView& view, const CameraFit& fit) {
  constexpr double kWorstMissMm = 0.3;
  constexpr double kWorstScaleU = 0.25;
  const double px_per_mm = fit.camera.focal_px / fit.edge.origin[2];
  return fit.scale_u < kWorstScaleU && (view.from_marks || fit.rms_px < kWorstMissMm * px_per_mm);
}

}  // namespace

RulerSurvey survey_ruler(const Clip& clip, const RoughPath& path, const MeasureOptions& options) {
  constexpr double kRoughRadii = 0.25;  // How far the rough path may lie from the ball's centre.
  auto scene = std::make_shared<RulerScene>();
  RulerView& view = scene->view;
  view.picture = {clip.view.picture_width, clip.view.picture_height};
  view.offset = options.ruler;
  view.ball_radius_mm = options.ball_radius_m.value() / kMillimetre;
  if (options.calibration_file) {
    view.lens =
        read_calibration_file(*options.calibration_file, view.picture, clip.view.shrink_factor);
  }
  const RulerSurvey survey{.motion = measure_camera_motion(clip, path), .scene = scene};

  view.upward = upward_direction(path);
  find_points(clip, path, options, survey, view);
  scene->rough_line = ball_line(survey, view, path.points, kRoughRadii * path.radius_px);
  scene->rough_fit = fit_camera(view, scene->rough_line);
  if (!is_credible(view, scene->rough_fit)) {
    throw InputError(clip.source, "no camera fits the ruler and the ball's path together",
                     "Check ruler.toward_camera_mm and ruler.above_mm, and their signs, or give "
                     "two marks as hints.ruler_marks; `slipfit setup` lets you click on them");
  }
  return survey;
}

LineScale::LineScale(const RulerSurvey& survey)
    : survey_(survey), fit_(survey.scene, &survey.scene->rough_fit) {}

LineScale::LineScale(const RulerSurvey& survey, std::span<const PathPoint> centres,
                     double across_u_px)
    : survey_(survey) {
  const RulerScene& scene = *survey.scene;
  const BallLine line =
      centres.size() < 2 ? scene.rough_line : ball_line(survey, scene.view, centres, across_u_px);
  fit_ = std::make_shared<CameraFit>(refit_camera(scene.view, line, scene.rough_fit));
}

double LineScale::along_m(int frame, Pixel centre) const {
  return fit_->ball.along_mm(ray(frame, centre)) * kMillimetre;
}

Pixel LineScale::centre_at(int frame, double along_m) const {
  return pixel(frame, fit_->ball.at(along_m / kMillimetre));
}

double LineScale::distance_m(int frame, Pixel centre) const {
  return cv::norm(fit_->ball.at(along_m(frame, centre) / kMillimetre)) * kMillimetre;
}

double LineScale::ball_radius_px(int frame, Pixel centre) const {
  const double depth_mm = fit_->ball.at(along_m(frame, centre) / kMillimetre)[2];
  return focal_px() * survey_.scene->view.ball_radius_mm / depth_mm;
}

cv::Vec3d LineScale::ray(int frame, Pixel pixel) const {
  const cv::Point2d reference = to_point(survey_.motion.to_reference(frame, pixel));
  return cv::normalize(fit_->camera.ray(undistorted(survey_.scene->view, reference)));
}

Pixel LineScale::pixel(int frame, const cv::Vec3d& ray) const {
  const auto& lens = survey_.scene->view.lens;
  const cv::Point2d ideal = fit_->camera.pixel(ray);
  return survey_.motion.to_frame(frame, to_pixel(lens ? lens->distorted(ideal) : ideal));
}

cv::Vec3d LineScale::travel_direction() const { return fit_->ball.direction; }

double LineScale::focal_px() const { return fit_->camera.focal_px; }

double LineScale::scale_u() const {
  constexpr double kSwayLeft = 0.03;   // Landmarks lie at other depths than the ball.
  constexpr double kBlurredU = 0.005;  // Without its millimetres a ruler tells little of depth.
  const auto& centres = survey_.scene->rough_line.centres;
  return std::hypot(
      fit_->scale_u, survey_.scene->view.points.resolves_millimetres ? 0.0 : kBlurredU,
      kSwayLeft * survey_.motion.largest_px / cv::norm(centres.back() - centres.front()));
}

double LineScale::distance_u() const { return fit_->distance_u; }

RulerEvidence LineScale::evidence(int frame) const {
  const RulerScene& scene = *survey_.scene;
  const auto& centres = scene.rough_line.centres;
  const double from_mm = fit_->ball.along_mm(fit_->camera.ray(centres.front()));
  const double to_mm = fit_->ball.along_mm(fit_->camera.ray(centres.back()));
  RulerEvidence evidence{
      .px_per_mm = cv::norm(centres.back() - centres.front()) / (to_mm - from_mm),
      .rms_px = fit_->rms_px};
  const auto& edge = scene.view.points.edge;
  for (const RulerPoint& point : edge) {
    const cv::Vec3d tick = fit_->edge.at(point.x_mm + scene.view.points.to_centimetre_mm);
    evidence.ticks.push_back({pixel(frame, tick), (point.x_mm - edge.front().x_mm) * kMillimetre});
  }
  return evidence;
}

std::vector<Finding> LineScale::findings() const {
  const RulerView& view = survey_.scene->view;
  std::vector<Finding> findings;
  if (!survey_.motion.reference_from_frame.empty()) {
    findings.push_back({FindingKind::camera_moved, {{"sway_px", survey_.motion.largest_px}}});
  }
  if (!view.offset.toward_camera_m || !view.offset.above_m) {
    findings.push_back({FindingKind::no_ruler_offset,
                        {{"scale_u", scale_u()},
                         {"assumed_toward_camera_mm", fit_->toward_camera_mm},
                         {"assumed_above_mm", fit_->above_mm}}});
  }
  if (fit_->offset_mismatch_mm) {
    findings.push_back({FindingKind::ruler_offset_mismatch,
                        {{"mismatch_mm", *fit_->offset_mismatch_mm}, {"scale_u", scale_u()}}});
  }
  if (view.from_marks)
    findings.push_back({FindingKind::scale_from_marks, {{"scale_u", scale_u()}}});
  return findings;
}

}  // namespace slipfit
