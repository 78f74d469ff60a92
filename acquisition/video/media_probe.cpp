#include "acquisition/video/media_probe.h"

#include "acquisition/video/demuxer.h"
#include "acquisition/video/mp4_boxes.h"
#include "acquisition/video/video_source.h"

extern "C" {
#include <libavutil/avstring.h>
}

namespace slipfit {
namespace {

// The name counts only where the contents tell nothing, as in a damaged file.
const char* probed_format(const std::filesystem::path& path, bool name_counts = true) {
  constexpr std::size_t kProbedBytes = 1 << 16;
  std::string bytes = file_bytes(path, 0, kProbedBytes);
  const auto size = static_cast<int>(bytes.size());
  bytes.append(AVPROBE_PADDING_SIZE, '\0');
  const std::string name = name_counts ? "file" + path.extension().string() : "file";
  const AVProbeData data{name.c_str(), reinterpret_cast<unsigned char*>(bytes.data()), size};
  int score = 0;
  const AVInputFormat* format = av_probe_input_format3(&data, 1, &score);
  // Text with many a G, the sync byte of a transport stream, gets a low score as one.
  if (!name_counts && score <= AVPROBE_SCORE_RETRY) return "";
  return format == nullptr ? "" : format->name;
}

// libav also knows subtitles and drawings, and would take some tables for those.
bool is_media_format(const char* format) {
  return av_match_list(format, kVideoFormats, ',') > 0 ||
         av_match_list(format,
                       "image2,jpeg_pipe,png_pipe,apng,tiff_pipe,bmp_pipe,pgm_pipe,ppm_pipe,"
                       "webp_pipe,concat,hls,dash",
                       ',') > 0;
}

}  // namespace

bool is_media_file(const std::filesystem::path& path) {
  return is_media_format(probed_format(path));
}

bool has_media_contents(const std::filesystem::path& path) {
  return is_media_format(probed_format(path, false));
}

// Cameras put small copies beside their videos, under endings of their own such as .LRV. So the
// ending must be one that libav would write, which it does not for cine.
bool is_video_file(const std::filesystem::path& path) {
  const std::string format = probed_format(path);
  return av_match_list(format.c_str(), kVideoFormats, ',') > 0 &&
         (format == "cine" ||
          av_guess_format(nullptr, path.filename().c_str(), nullptr) != nullptr);
}

}  // namespace slipfit
