#include "tracking/launches/snapshots.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "acquisition/video/encoding.h"

namespace slipfit {
namespace {

constexpr int kJpegQualityPercent = 70;
constexpr double kCloseUpRadii = 2.2;  // From the ball's centre to the edge.
constexpr int kLongestCloseUpPx = 200;

Snapshot snapshot_of(const VideoFrame& frame, const Region& region, int longest_side_px) {
  const int factor = (std::max(region.width, region.height) - 1) / longest_side_px + 1;
  const Region whole_pixels{region.x, region.y, std::max(region.width / factor, 1) * factor,
                            std::max(region.height / factor, 1) * factor};
  return {frame.index, whole_pixels,
          encode_jpeg(to_rgb(shrunk(cropped(frame, region), factor)), kJpegQualityPercent)};
}

Snapshot close_up_of(const Clip& clip, const ClipPlan& plan, const TrackPoint& point) {
  const Region& view = clip.view.region;
  const int factor = plan.reduction.factor;
  const Pixel centre = plan.reduction.to_preview(point.ball->centre);
  const int reach = cvCeil(kCloseUpRadii * point.ball->radius_px / factor);
  const int width = std::min(2 * reach, view.width);
  const int height = std::min(2 * reach, view.height);
  const Region in_clip{std::clamp(cvRound(centre.x) - view.x - reach, 0, view.width - width) & ~1,
                       std::clamp(cvRound(centre.y) - view.y - reach, 0, view.height - height) & ~1,
                       width, height};
  const VideoFrame& frame =
      clip.frames[std::lround(plan.clip_frame(point.frame)) - clip.frames.front().index];
  Snapshot snapshot = snapshot_of(frame, in_clip, kLongestCloseUpPx);
  const Region shown = snapshot.region;
  snapshot.frame = point.frame;
  snapshot.region = {(shown.x + view.x) * factor, (shown.y + view.y) * factor, shown.width * factor,
                     shown.height * factor};
  return snapshot;
}

}  // namespace

Snapshot overview_of(const VideoFrame& frame, int longest_side_px) {
  return snapshot_of(frame, {0, 0, frame.luma.cols, frame.luma.rows}, longest_side_px);
}

std::vector<Snapshot> close_ups_of(const Clip& clip, const ClipPlan& plan,
                                   std::span<const TrackPoint> points, std::size_t most_bytes) {
  std::vector<const TrackPoint*> seen;
  for (const TrackPoint& point : points) {
    if (point.ball) seen.push_back(&point);
  }
  if (seen.empty()) return {};
  std::vector<Snapshot> close_ups{close_up_of(clip, plan, *seen.front())};
  // The ball at rest is sharpest, so its picture is the largest.
  const std::size_t count = std::min(seen.size(), most_bytes / close_ups.front().jpeg.size());
  for (std::size_t i = 1; i < count; ++i) {
    close_ups.push_back(close_up_of(clip, plan, *seen[i * (seen.size() - 1) / (count - 1)]));
  }
  return close_ups;
}

}  // namespace slipfit
