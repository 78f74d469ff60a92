#include "tracking/targets/template_alignment.h"

#include <Eigen/Dense>
#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "tracking/image/colour_picture.h"

namespace slipfit {
namespace {

// Shift in x and y, angle, log of the scale, and the body's gain in brightness.
using PoseStep = Eigen::Matrix<double, 5, 1>;
using PoseMatrix = Eigen::Matrix<double, 5, 5>;
constexpr int kClustersEachWay = 5;

struct AlignmentEquations {
  PoseMatrix normal = PoseMatrix::Zero();
  std::array<PoseStep, std::size_t{kClustersEachWay} * kClustersEachWay> cluster_slopes;
};

inline cv::Vec3f layer_residual(const BodyTemplate& body, const RectifiedPatch& patch, int y, int x,
                                float gain) {
  cv::Vec3f residual =
      patch.image(y, x) - body.colour(y, x) - body.transparency(y, x) * patch.background(y, x);
  residual[0] -= gain * body.colour(y, x)[0];
  return residual;
}

// The body moves and the background does not, so the gradient is the template's, not the image's.
AlignmentEquations linearised(const BodyTemplate& body, const RectifiedPatch& patch, float gain) {
  AlignmentEquations equations;
  equations.cluster_slopes.fill(PoseStep::Zero());
  const cv::Size size = body.colour.size();
  for (int y = 1; y < size.height - 1; ++y) {
    for (int x = 1; x < size.width - 1; ++x) {
      if (patch.seen(y, x) == 0) continue;
      const auto gradient = [&](int dy, int dx) {
        return 0.5F * (body.colour(y + dy, x + dx) - body.colour(y - dy, x - dx) +
                       (body.transparency(y + dy, x + dx) - body.transparency(y - dy, x - dx)) *
                           patch.background(y, x));
      };
      const cv::Vec3f gx = gradient(0, 1);
      const cv::Vec3f gy = gradient(1, 0);
      const cv::Vec3f residual = layer_residual(body, patch, y, x, gain);
      const double weight = 1.0F / (4.0F * body.variance(y, x) + residual.dot(residual));
      const double u = x - 0.5 * (size.width - 1);
      const double v = y - 0.5 * (size.height - 1);
      const Eigen::Vector4d du(-1.0, 0.0, v, -u);
      const Eigen::Vector4d dv(0.0, -1.0, -u, -v);
      const double luma = body.colour(y, x)[0];
      const double xy = weight * gx.dot(gy);
      equations.normal.topLeftCorner<4, 4>().noalias() +=
          (weight * gx.dot(gx) * du + xy * dv) * du.transpose() +
          (weight * gy.dot(gy) * dv + xy * du) * dv.transpose();
      equations.normal.topRightCorner<4, 1>() += weight * luma * (gx[0] * du + gy[0] * dv);
      equations.normal(4, 4) += weight * luma * luma;
      PoseStep& slope =
          equations.cluster_slopes[y * kClustersEachWay / size.height * kClustersEachWay +
                                   x * kClustersEachWay / size.width];
      slope.head<4>() += weight * (gx.dot(residual) * du + gy.dot(residual) * dv);
      slope[4] += weight * luma * residual[0];
    }
  }
  equations.normal.bottomLeftCorner<1, 4>() = equations.normal.topRightCorner<4, 1>().transpose();
  return equations;
}

TemplateMatch scored(const BodyTemplate& body, const RectifiedPatch& patch, float gain) {
  double whole = 1e-9;
  double visible = 1e-12;
  MatchCosts sums{0.0, 0.0};
  for (int y = body.box.y; y < body.box.br().y; ++y) {
    for (int x = body.box.x; x < body.box.br().x; ++x) {
      const float opacity = 1.0F - body.transparency(y, x);
      whole += opacity;
      if (patch.seen(y, x) == 0) continue;
      visible += opacity;
      sums.body += opacity * residual_cost(layer_residual(body, patch, y, x, gain), body.contrast);
      sums.background +=
          opacity * residual_cost(patch.image(y, x) - patch.background(y, x), body.contrast);
    }
  }
  return {.costs = {sums.body / visible, sums.background / visible},
          .visible_fraction = visible / whole};
}

// Neighbouring pixels err together, so the covariance comes from how far parts of the body disagree
// (the cluster-robust sandwich of Liang and Zeger, 1986). This is the sigma of the worst direction.
double sandwich_sigma(const AlignmentEquations& equations, const PoseMatrix& inverse) {
  Eigen::Matrix2d covariance = Eigen::Matrix2d::Zero();
  for (const PoseStep& slope : equations.cluster_slopes) {
    const Eigen::Vector2d shift = (inverse * slope).head<2>();
    covariance += shift * shift.transpose();
  }
  return std::sqrt(0.5 * covariance.trace() +
                   std::hypot(0.5 * (covariance(0, 0) - covariance(1, 1)), covariance(0, 1)));
}

TemplateMatch gauss_newton(const BodyTemplate& body, const LayeredView& view, const BodyPose& guess,
                           const PosePrior& prior) {
  constexpr int kMaxSteps = 10;
  constexpr double kSettledPx = 0.015;
  constexpr double kGainSigma = 0.05;
  constexpr double kShiftSigmaPx = 10.0;  // Only keeps the equations regular.
  const PoseStep information =
      PoseStep(kShiftSigmaPx, kShiftSigmaPx, prior.angle_rad, prior.scale, kGainSigma)
          .array()
          .pow(-2.0);
  BodyPose pose = guess;
  float gain = 0.0F;
  for (int count = 1;; ++count) {
    const RectifiedPatch patch = rectified(view, pose, body.colour.size());
    AlignmentEquations equations = linearised(body, patch, gain);
    PoseStep slope = -information.cwiseProduct(PoseStep(0.0, 0.0, pose.angle_rad - guess.angle_rad,
                                                        std::log(pose.scale / guess.scale), gain));
    for (const PoseStep& part : equations.cluster_slopes) slope += part;
    equations.normal.diagonal() += information;
    const PoseMatrix inverse = equations.normal.inverse();
    const PoseStep step = inverse * slope;
    pose = {pose.to_frame({step[0], step[1]}), pose.angle_rad + step[2],
            pose.scale * std::exp(step[3])};
    gain += static_cast<float>(step[4]);
    if (count == kMaxSteps || step.head<2>().norm() < kSettledPx) {
      TemplateMatch match = scored(body, patch, gain);
      match.pose = pose;
      match.sigma_px = pose.scale * sandwich_sigma(equations, inverse);
      return match;
    }
  }
}

struct SearchPoint {
  cv::Point offset;
  cv::Vec3f colour;
  float transparency = 0.0F;
};

// The template on the grid of a picture that is `factor` times smaller than the frame.
std::vector<SearchPoint> search_points(const BodyTemplate& body, const BodyPose& pose, int factor) {
  const int side = 2 * cvFloor(0.5 * factor / pose.scale) + 1;
  ColourImage colour;
  cv::Mat_<float> transparency;
  cv::blur(body.colour, colour, {side, side});
  cv::blur(body.transparency, transparency, {side, side});
  const cv::Point2d middle(0.5 * (colour.cols - 1), 0.5 * (colour.rows - 1));
  const int reach = cvCeil(pose.scale * cv::norm(middle) / factor);
  std::vector<SearchPoint> points;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      const cv::Point at = middle + pose.to_template(pose.centre + cv::Point2d(x, y) * factor);
      if (at.inside({{}, colour.size()}) && transparency(at) < 0.8F) {
        points.push_back({{x, y}, colour(at), transparency(at)});
      }
    }
  }
  return points;
}

}  // namespace

TemplateMatch align_template(const BodyTemplate& body, const LayeredView& view,
                             const BodyPose& guess, cv::Point2d velocity, const PosePrior& prior) {
  constexpr double kVisibleStreakPx = 3.0;
  TemplateMatch best = gauss_newton(body, view, guess, prior);
  const cv::Point2d travel = guess.to_template(guess.centre + velocity);
  for (const double exposure : {0.3, 0.6, 1.0}) {  // As a fraction of the frame period.
    const double streak_px = exposure * cv::norm(travel);
    if (streak_px < kVisibleStreakPx) continue;
    if (streak_px > 2.0 * std::max(body.box.width, body.box.height)) break;
    const BodyPose start{best.pose.centre, guess.angle_rad, guess.scale};
    const TemplateMatch match =
        gauss_newton(motion_blurred(body, exposure * travel), view, start, prior);
    if (match.costs.body > 0.9 * best.costs.body) break;
    best = match;
  }
  return best;
}

std::vector<cv::Point2d> search_template(const BodyTemplate& body, const BodyPose& pose,
                                         const cv::Mat& picture, const cv::Mat& background,
                                         cv::Point origin) {
  constexpr double kSearchSizePx = 8.0;
  constexpr std::size_t kMaxCentres = 3;
  constexpr float kMinChange = 0.1F;
  const int factor = std::max(1, cvRound(pose.scale * std::sqrt(body.box.area()) / kSearchSizePx));
  if (std::min(picture.cols, picture.rows) < factor) return {};
  const LayeredView view =
      LayeredView::of(shrunk_picture(picture, factor), shrunk_picture(background, factor), {}, 0.0);
  const cv::Rect whole({}, view.image.size());
  cv::Mat_<float> change(whole.size());
  std::transform(view.image.begin(), view.image.end(), view.background.begin(), change.begin(),
                 [&](const cv::Vec3f& seen, const cv::Vec3f& behind) {
                   return residual_cost(seen - behind, body.contrast);
                 });
  cv::Mat_<float> change_nearby;
  cv::blur(change, change_nearby, {5, 5});
  const std::vector<SearchPoint> points = search_points(body, pose, factor);
  cv::Mat_<float> scores = cv::Mat_<float>::zeros(whole.size());
  for (int y = 0; y < whole.height; ++y) {
    for (int x = 0; x < whole.width; ++x) {
      if (change_nearby(y, x) < kMinChange) continue;
      for (const SearchPoint& point : points) {
        const cv::Point at = cv::Point(x, y) + point.offset;
        if (!whole.contains(at)) continue;
        const cv::Vec3f model = point.colour + point.transparency * view.background(at);
        scores(y, x) += change(at) - residual_cost(view.image(at) - model, body.contrast);
      }
    }
  }
  std::vector<cv::Point2d> centres;
  double best_score = 0.0;
  while (centres.size() < kMaxCentres) {
    double score = 0.0;
    cv::Point peak;
    cv::minMaxLoc(scores, nullptr, &score, nullptr, &peak);
    if (score <= 0.6 * best_score) break;
    best_score = std::max(best_score, score);
    centres.push_back(cv::Point2d(origin) + from_shrunk(peak, factor));
    cv::circle(scores, peak, 3, 0.0, cv::FILLED);
  }
  return centres;
}

}  // namespace slipfit
