// The table and the summary of `slipfit track`.
#pragma once

#include <filesystem>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

#include "acquisition/video/video_source.h"
#include "tracking/targets/body_tracks.h"

namespace slipfit {

struct TrackTable {
  BodyTracks tracks;
  std::optional<double> user_rate_hz;
  // Laid out as tracks.points, with y upwards. Empty where there is no scale.
  std::vector<std::vector<std::optional<cv::Point2d>>> positions_m;
  double scale_u = 0.0;  // Relative.
};

// The user's rate, or else the capture rate, or else the playback rate, or else 0.
[[nodiscard]] double table_rate_hz(const TrackTable& table, const VideoInfo& video);
[[nodiscard]] std::optional<double> frame_time_s(const TrackTable& table, const VideoInfo& video,
                                                 int frame);

// frame,time_s,x_px,y_px,sigma_px, and x2_px,y2_px,sigma2_px and so on for further bodies. With a
// scale, x_m,y_m,vx_m_s,vy_m_s and so on follow.
[[nodiscard]] std::string track_csv(const TrackTable& table, const VideoInfo& video);

[[nodiscard]] std::string track_summary(const TrackTable& table, const VideoInfo& video);
[[nodiscard]] std::string overlay_line(const std::filesystem::path& overlay);

}  // namespace slipfit
