#include "tracking/segmentation/busy_ranges.h"

#include <algorithm>
#include <span>

#include "tracking/image/memory_lease.h"
#include "tracking/image/parallel_read.h"

namespace slipfit {
namespace {

constexpr int kShortestStretchPreviews = 20;  // 0.25 s: key frames closer than that add nothing.
// In sqrt(L / g), 0.54 s for the paper's rig. In a longer stretch the scene may be back as it was:
// editors, and cameras with a trigger, cut out the time that it takes to put the body back.
constexpr double kLongestBlindFalls = 3.0;
constexpr std::size_t kMinStretches = 4;  // With fewer, looking costs more than it saves.
constexpr std::size_t kStretchesInJob = 12;

// The mean size of predicted frames, over 0.2 s at a time.
std::vector<double> packet_levels(const VideoInfo& info, FrameRange stretch, int step) {
  const int window = 16 * step;
  std::vector<double> levels;
  for (int first = stretch.first + 1; first + window <= stretch.last + 1; first += window / 2) {
    double bytes = 0.0;
    for (int frame = first; frame < first + window; ++frame) bytes += info.frames[frame].bytes;
    levels.push_back(bytes / window);
  }
  return levels;
}

// Packets can show that something happened. They cannot show the opposite unless they are all but
// empty: at a constant bit rate, or with noise, a small ball hardly changes their size.
bool packets_allow_skipping(const VideoInfo& info, FrameRange stretch,
                            const SearchSettings& settings) {
  constexpr double kBurstRatio = 3.0;
  constexpr double kEmptyBytes = 100.0;  // A slice header and runs of skipped blocks.
  const std::vector<double> levels = packet_levels(info, stretch, settings.scale.step);
  const bool is_short = length_of(stretch) <= kLongestBlindFalls * settings.fall_frames;
  if (levels.empty()) return is_short;
  const auto [least, most] = std::minmax_element(levels.begin(), levels.end());
  return is_short ? *most < kBurstRatio * *least + kEmptyBytes
                  : *most < kEmptyBytes && *most < 1.25 * *least;
}

// The brightness of each of `frames`, which are key frames; empty where one cannot be read.
std::vector<cv::Mat> read_key_frames(const VideoSource& video, const std::vector<int>& frames,
                                     int factor) {
  const std::vector<FrameEntry>& entries = video.info().frames;
  const auto keys = std::count_if(entries.begin() + frames.front(), entries.begin() + frames.back(),
                                  [](const FrameEntry& entry) { return entry.key; });
  std::vector<FrameRange> reads{{frames.front(), frames.back()}};
  if (keys > std::ssize(frames)) {  // Seeking then beats decoding those in between.
    reads.clear();
    for (const int frame : frames) reads.push_back({frame, frame});
  }
  std::vector<cv::Mat> pictures(frames.size());
  for (const FrameRange& range : reads) {
    const auto reader = video.read(range, Decoding::key_frames);
    while (const std::optional<VideoFrame> frame = reader->next()) {
      const auto wanted = std::find(frames.begin(), frames.end(), frame->index);
      if (wanted == frames.end() || frame->damaged) continue;
      pictures[wanted - frames.begin()] = make_preview(*frame, factor).brightness;
    }
  }
  return pictures;
}

}  // namespace

std::vector<FrameRange> busy_ranges(const VideoSource& video, FrameRange range,
                                    const SearchSettings& settings) {
  const PreviewScale& scale = settings.scale;
  const VideoInfo& info = video.info();
  const std::vector<FrameRange> stretches =
      cut_at_key_frames(info, range, kShortestStretchPreviews * scale.step);
  if (stretches.size() < kMinStretches) return {range};

  const std::size_t closed = stretches.size() - 1;  // No key frame ends the last one.
  std::vector<char> is_quiet(stretches.size(), 0);
  for (std::size_t i = 0; i < closed; ++i)
    is_quiet[i] = static_cast<char>(packets_allow_skipping(info, stretches[i], settings));
  const int decoders = decoders_within(kDecoderBudgetBytes, info.width, info.height);
  const MemoryLease lease(kDecoderBudgetBytes);
  parallel_in_lanes((closed - 1) / kStretchesInJob + 1, decoders, [&](std::size_t job) {
    const std::size_t first = job * kStretchesInJob;
    const std::size_t end = std::min(first + kStretchesInJob, closed);
    if (std::ranges::count(std::span(is_quiet).subspan(first, end - first), 1) == 0) return;
    std::vector<int> frames;
    for (std::size_t i = first; i <= end; ++i) frames.push_back(stretches[i].first);
    const std::vector<cv::Mat> pictures = read_key_frames(video, frames, scale.factor);
    for (std::size_t i = first; i < end; ++i) {
      if (!show_same_scene(pictures[i - first], pictures[i - first + 1])) is_quiet[i] = 0;
    }
  });

  std::vector<FrameRange> busy;
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    if (is_quiet[i]) continue;
    // A body that nearly sticks seems to rest for a while after its release.
    if (!busy.empty() &&
        stretches[i].first - busy.back().last <= kLongestBlindFalls * settings.fall_frames) {
      busy.back().last = stretches[i].last;
    } else {
      busy.push_back(stretches[i]);
    }
  }
  return busy;
}

}  // namespace slipfit
