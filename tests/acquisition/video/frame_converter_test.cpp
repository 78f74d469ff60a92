#include "tests/acquisition/video/clips.h"

namespace slipfit::testing {
namespace {

double mean_difference(const cv::Mat& a, const cv::Mat& b) {
  REQUIRE(a.size() == b.size());
  return cv::norm(a, b, cv::NORM_L1) / static_cast<double>(a.total() * a.channels());
}

VideoFrame frame_of(const VideoSource& video, int index) {
  return read_all(video, {index, index}).at(0);
}

// Overwrites the matrix of the track's header: nine big-endian numbers, 44 bytes after its name.
std::string with_matrix(std::string mp4, int a, int b, int c, int d) {
  const std::size_t matrix = mp4.find("tkhd") + 44;
  const auto put = [&](std::size_t place, int value) {
    mp4[matrix + 4 * place] = static_cast<char>(value < 0 ? 0xff : 0);
    mp4[matrix + 4 * place + 1] = static_cast<char>(value);
  };
  put(0, a);
  put(1, b);
  put(3, c);
  put(4, d);
  return mp4;
}

}  // namespace

TEST_CASE("any pixel format gives the same colours") {
  const Clips clips;
  const std::string bt709 = "-vf scale=out_color_matrix=bt709 -colorspace bt709";
  const std::string hlg =
      "-vf scale=out_color_matrix=bt2020,setparams=color_trc=arib-std-b67 -colorspace bt2020nc "
      "-color_trc arib-std-b67 -color_primaries bt2020";
  for (const auto& [name, options] : std::vector<std::pair<std::string, std::string>>{
           {"a.mkv", "-c:v ffv1 -pix_fmt yuv420p " + bt709},
           {"a.mkv", "-c:v ffv1 -pix_fmt yuv422p10le " + hlg},
           {"a.mkv", "-c:v ffv1 -pix_fmt gbrp12le"},
           {"a.avi", "-c:v mjpeg -q:v 1 -pix_fmt yuvj444p"},
           {"a.avi", "-c:v rawvideo -pix_fmt bgr24"},
           {"a.avi", "-c:v rawvideo -pix_fmt yuyv422"},
           {"a.avi", "-c:v rawvideo -pix_fmt nv12"}}) {
    const std::string stored_as = options;
    CAPTURE(stored_as);
    const auto video = open_video(clips.make(name, options + " -frames:v 8"));
    const cv::Mat rgb = to_rgb(frame_of(*video, 5));
    CHECK(mean_difference(rgb, numbered_picture(5)) < 2.0);
    CHECK(cv::norm(cv::Vec3d(rgb.at<cv::Vec3b>(48, 16)) - cv::Vec3d(clip_colour)) < 4.0);
    CHECK(video->info().format.hdr == (options.ends_with(hlg) ? "HLG" : ""));
  }
}

TEST_CASE("grey pictures of odd size, with a palette, or with 12 bits in 16 keep their levels") {
  const Clips clips;
  const cv::Rect odd(0, 0, 127, 31);
  for (const auto& [name, options] : std::vector<std::pair<std::string, std::string>>{
           {"a.avi", " -c:v rawvideo"},
           {"a.avi", ",split[a][b]\\;[a]palettegen[p]\\;[b][p]paletteuse -c:v rawvideo"},
           {"a.mov", ",format=gray16be -c:v png"},
           {"a.mkv", ",format=gray16le,lut=c0=val/16 -c:v ffv1"}}) {
    const std::string stored_as = options;
    CAPTURE(stored_as);
    const auto video = open_video(clips.make(name, "-vf format=gray,crop=127:31:0:0" + options));
    for (const int index : {21, 3}) {  // The second reader takes over the first one's demuxer.
      const VideoFrame frame = frame_of(*video, index);
      CHECK(frame.cb.size() == cv::Size(64, 16));
      CHECK(mean_difference(to_rgb(frame), numbered_picture(index)(odd)) < 1.0);
    }
  }
}

TEST_CASE("every turn and mirror is shown as the ffmpeg program shows it") {
  const Clips clips;
  const std::string upright = contents_of(clips.make("a.mp4", x264 + " -frames:v 1"));
  for (const bool transposed : {false, true}) {
    for (const auto& [p, q] : {std::pair(1, 1), {1, -1}, {-1, 1}, {-1, -1}}) {
      const std::string turn = fmt::format("{} {} {}", transposed, p, q);
      INFO(turn);
      const auto path = clips.write("b.mp4", transposed ? with_matrix(upright, 0, p, q, 0)
                                                        : with_matrix(upright, p, 0, 0, q));
      ffmpeg(fmt::format("-i {0} -f rawvideo {0}.yuv", path.string()));
      const auto video = open_video(path);
      std::string expected = contents_of(path.string() + ".yuv");
      const cv::Mat luma(video->info().height, video->info().width, CV_8UC1, expected.data());
      CHECK(mean_difference(frame_of(*video, 0).luma, luma) == 0.0);
      CHECK(video->info().readout_direction.x == (transposed ? q : 0));
      CHECK(video->info().readout_direction.y == (transposed ? 0 : q));
    }
  }
}

TEST_CASE("oblong pixels are stretched to square ones") {
  const Clips clips;
  for (const std::string filter : {"scale=96:64,setsar=4/3", "scale=128:48,setsar=3/4"}) {
    const auto video = open_video(clips.make("a.mp4", "-frames:v 8 -vf " + filter + " " + x264));
    CHECK(mean_difference(to_rgb(frame_of(*video, 5)), numbered_picture(5)) < 4.0);
  }
}

TEST_CASE("of an interlaced frame only the earlier field is used") {
  const Clips clips;
  for (const std::string order : {"tff", "bff"}) {
    const auto video = open_video(clips.make(
        "a.mp4",
        fmt::format("-vf interlace=scan={}:lowpass=0 {} -flags +ildct+ilme -r 120", order, x264)));
    CHECK(finding_of(video->info(), FindingKind::interlaced_video) != nullptr);
    CHECK(video->info().capture_rate_hz == 120.0);
    CHECK(mean_difference(to_rgb(frame_of(*video, 7))(cv::Rect(0, 0, 16, 14)),
                          numbered_picture(14)(cv::Rect(0, 0, 16, 14))) < 5.0);
  }
}

TEST_CASE("a Phantom cine gives its rate, its exposure and the colours of its mosaic") {
  // Offsets of the cine format: the file's header, the bitmap's at 44, and the set-up at 84.
  constexpr int setup = 84;
  constexpr int offsets = 8000;
  constexpr int frames = 6;
  constexpr int picture_bytes = clip_width * clip_height * 2;
  std::string cine(offsets + 8 * frames, '\0');
  const auto put = [&](std::size_t at, std::uint32_t value, int bytes = 4) {
    for (int i = 0; i < bytes; ++i) cine[at + i] = static_cast<char>(value >> (8 * i));
  };
  cine.replace(0, 2, "CI");
  for (const auto& [at, value] : {std::pair(2, 44),
                                  {4, 2},
                                  {6, 1},
                                  {56, 1},
                                  {58, 16},
                                  {setup + 140, 0x5453},
                                  {setup + 142, 7000}}) {
    put(at, value, 2);
  }
  for (const auto& [at, value] : {std::pair(20, frames),
                                  {24, 44},
                                  {28, setup},
                                  {32, offsets},
                                  {48, clip_width},
                                  {52, clip_height},
                                  {setup + 768, 1000},
                                  {setup + 808, 4},
                                  {setup + 896, 12},
                                  {setup + 1568, 250'000}}) {
    put(at, value);
  }
  for (int number = 0; number < frames; ++number) {
    const std::size_t start = cine.size();
    put(offsets + 8 * number, start);
    cine.resize(start + 8 + picture_bytes);
    put(start, 8);
    put(start + 4, picture_bytes);
    const cv::Mat_<cv::Vec3b> rgb = numbered_picture(number);
    for (int i = 0; i < clip_width * clip_height; ++i) {
      const int x = i % clip_width;
      const int y = clip_height - 1 - i / clip_width;  // Stored from the bottom up.
      put(start + 8 + 2 * static_cast<std::size_t>(i), rgb(y, x)[x % 2 + y % 2] * 16, 2);
    }
  }
  const ScratchFolder folder;
  const auto video = open_video(folder.write("a.cine", cine));
  CHECK(video->info().frames.size() == frames);
  CHECK(video->info().capture_rate_hz == 1000.0);
  CHECK(video->info().exposure_s.value_or(0.0) * 1e6 == doctest::Approx(250.0));
  const VideoFrame frame = frame_of(*video, 4);
  CHECK(number_shown(frame) == 4);
  CHECK(cv::norm(cv::Vec3d(to_rgb(frame).at<cv::Vec3b>(48, 16)) - cv::Vec3d(clip_colour)) < 4.0);

  cine.resize(cine.size() - picture_bytes * 3 / 2);
  const auto cut = open_video(folder.write("b.cine", cine));
  CHECK(cut->info().frames.size() == frames - 2);
  CHECK(finding_of(cut->info(), FindingKind::damaged_file) != nullptr);
}

}  // namespace slipfit::testing
