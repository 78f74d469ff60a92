#include "tracking/recording/measurement_rows.h"

#include <algorithm>
#include <cmath>

namespace slipfit {

Measurement timed_rows(const VideoInfo& info, FrameRange frames, int step, double frame_rate_hz) {
  Measurement measurement{.frame_rate_hz = frame_rate_hz};
  for (int frame = frames.first; frame <= frames.last; frame += step) {
    measurement.frame.push_back(frame);
    measurement.time_s.push_back(static_cast<double>(info.frames[frame].tick) / frame_rate_hz);
  }
  measurement.readout_share.resize(measurement.rows());
  return measurement;
}

double readout_share(Pixel position, Pixel origin, const VideoInfo& info) {
  const Pixel down = info.readout_direction;
  return ((position.x - origin.x) * down.x + (position.y - origin.y) * down.y) /
         (std::abs(down.x) * info.width + std::abs(down.y) * info.height);
}

Pixel set_readout_shares(Measurement& measurement, std::optional<Pixel> origin,
                         const VideoInfo& info) {
  for (std::size_t row = 0; row < measurement.rows(); ++row) {
    const std::optional<Target>& body = measurement.bodies.front()[row];
    if (!body) continue;
    if (!origin) origin = body->centre;
    measurement.readout_share[row] = readout_share(body->centre, *origin, info);
  }
  return origin.value_or(Pixel{});
}

void add_frame_findings(Measurement& measurement, const std::vector<int>& repeated,
                        const VideoInfo& info) {
  const int first = measurement.frame.front();
  for (Finding& finding : measurement.findings) {
    if (finding.kind != FindingKind::ball_hidden) continue;
    std::erase_if(finding.frames, [&](int frame) {
      return frame < first || std::ranges::binary_search(repeated, frame);
    });
  }
  std::erase_if(measurement.findings, [](const Finding& finding) {
    return finding.kind == FindingKind::ball_hidden && finding.frames.empty();
  });
  if (!repeated.empty()) {
    measurement.findings.push_back({.kind = FindingKind::repeated_frames, .frames = repeated});
  }
  Finding gaps{.kind = FindingKind::timestamp_gap};
  for (int frame = first + 1; frame <= measurement.frame.back(); ++frame) {
    const std::int64_t missing = info.frames[frame].tick - info.frames[frame - 1].tick - 1;
    if (missing <= 0) continue;
    gaps.figures["missing_frames"] += static_cast<double>(missing);
    gaps.frames.push_back(frame);
  }
  if (!gaps.frames.empty()) measurement.findings.push_back(gaps);
}

}  // namespace slipfit
