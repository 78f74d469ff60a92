// A video file or a folder of numbered images: what it holds, and readers of its frames.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "acquisition/finding.h"
#include "acquisition/launch_track.h"
#include "acquisition/video/video_frame.h"

namespace slipfit {

// What is known of a frame without decoding it.
struct FrameEntry {
  std::int64_t tick = 0;  // Its place on the uniform grid of exposures; a dropped frame skips one.
  int bytes = 0;
  bool key = false;
};

struct VideoInfo {
  std::filesystem::path path;
  int width = 0;  // As displayed.
  int height = 0;
  std::vector<FrameEntry> frames;  // In display order.
  // Empty where the file does not tell, or has no single rate.
  std::optional<double> capture_rate_hz;
  RateSource rate_source = RateSource::timestamps;
  double playback_rate_hz = 0.0;  // What the timestamps run at; 0 for images.
  bool has_single_rate = true;    // False where the file shows a speed ramp.
  // The direction, in the displayed picture, in which the sensor's rows were read.
  Pixel readout_direction{0.0, 1.0};
  std::vector<Finding> findings;
};

enum class Decoding {
  exact,
  // For searching only, never for measuring: faster, but leaves frames out and alters pixels.
  coarse,
  key_frames,  // Only those, exactly.
};

class FrameReader {
 public:
  virtual ~FrameReader() = default;
  // The next frame of the range, or nothing at its end.
  [[nodiscard]] virtual std::optional<VideoFrame> next() = 0;
};

class VideoSource {
 public:
  virtual ~VideoSource() = default;
  [[nodiscard]] virtual const VideoInfo& info() const = 0;
  // Each reader has its own decoder with `threads` threads, so several can run at once.
  [[nodiscard]] virtual std::unique_ptr<FrameReader> read(FrameRange range,
                                                          Decoding decoding = Decoding::exact,
                                                          int threads = 1) const = 0;
};

// Opens only this local file or folder. Throws InputError if it is no video.
[[nodiscard]] std::unique_ptr<VideoSource> open_video(const std::filesystem::path& path);

}  // namespace slipfit
