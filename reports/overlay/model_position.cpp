#include "reports/overlay/model_position.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <opencv2/core.hpp>

namespace slipfit {
namespace {

using Values = std::vector<std::optional<double>>;

// Empty unless every channel has a value in that row.
cv::Mat1d channel_values(const LaunchResult& result, Values Channel::*series, std::size_t row) {
  cv::Mat1d values;
  for (const Channel& channel : result.channels) {
    if (row >= (channel.*series).size() || !(channel.*series)[row]) return {};
    values.push_back(*(channel.*series)[row]);
  }
  return values.empty() ? values : values.reshape(1, 1);
}

// Regresses `pixels` on `channels`, and maps a `step` of the channels. Empty if the standard error
// of the result would show in a drawing.
std::optional<Pixel> mapped_step(const cv::Mat1d& channels, const cv::Mat1d& pixels,
                                 const cv::Mat1d& step) {
  constexpr double kMinNoisePx = 0.01;
  constexpr double kMaxErrorPx = 0.5;
  constexpr double kMaxErrorFraction = 0.1;
  const int degrees_of_freedom = channels.rows - 1 - channels.cols;  // One row is the origin.
  cv::Mat1d inverse;
  if (degrees_of_freedom < 1 ||
      cv::invert(channels.t() * channels, inverse, cv::DECOMP_CHOLESKY) == 0.0) {
    return std::nullopt;
  }
  const cv::Mat1d map(inverse * channels.t() * pixels);
  const cv::Mat1d moved(step * map);
  const double noise_px = cv::norm(pixels - channels * map) / std::sqrt(degrees_of_freedom);
  const double error_px = std::max(noise_px, kMinNoisePx) * std::sqrt(step.dot(step * inverse));
  const bool is_sound = error_px <= std::max(kMaxErrorPx, kMaxErrorFraction * cv::norm(moved));
  return is_sound ? std::optional(Pixel{moved(0), moved(1)}) : std::nullopt;
}

}  // namespace

std::optional<Target> model_position(const Measurement& measurement, const LaunchResult& result,
                                     std::size_t body, std::size_t row) {
  constexpr std::size_t kMinRows = 8;
  constexpr std::size_t kMaxReach = 256;
  const cv::Mat1d model = channel_values(result, &Channel::model, row);
  if (model.empty()) return std::nullopt;
  const auto& track = measurement.bodies[body];
  std::optional<Target> nearest;
  cv::Mat1d origin;
  cv::Mat1d channels;
  cv::Mat1d pixels;
  // Outwards from the row: row, row - 1, row + 1, ... Before row 0 the index wraps past the end.
  for (std::size_t k = 0; k <= 2 * kMaxReach; ++k) {
    const std::size_t i = k % 2 == 0 ? row + k / 2 : row - (k + 1) / 2;
    const cv::Mat1d measured = channel_values(result, &Channel::measured, i);
    if (i < track.size() && track[i] && !measured.empty()) {
      if (!nearest) {
        nearest = track[i];
        origin = measured;
      }
      channels.push_back(cv::Mat1d(measured - origin));
      pixels.push_back(cv::Mat1d({1, 2}, {track[i]->centre.x - nearest->centre.x,
                                          track[i]->centre.y - nearest->centre.y}));
    }
    if (k < kMinRows || !std::has_single_bit(k) || !nearest) continue;
    if (const auto step = mapped_step(channels, pixels, cv::Mat1d(model - origin))) {
      nearest->centre = {nearest->centre.x + step->x, nearest->centre.y + step->y};
      return nearest;
    }
  }
  return std::nullopt;
}

}  // namespace slipfit
