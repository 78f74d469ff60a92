#include <random>

#include "tests/acquisition/video/clips.h"

namespace slipfit::testing {
namespace {

struct Storage {
  std::string name;
  std::string options;
  bool timed = true;
};

const std::string b_frames = x264 + " -g 16 -bf 3 -b_strategy 0 -sc_threshold 0";
const std::string x265 = "-c:v libx265 -preset ultrafast -x265-params log-level=none:keyint=16";

const Storage storages[] = {
    {"b.mp4", b_frames},
    {"open.mp4", b_frames + " -x264-params open-gop=1"},
    {"long_runs.mp4", x264 + " -bf 12 -b_strategy 0 -sc_threshold 0 -b-pyramid none"},
    {"refresh.mp4", x264 + " -g 16 -bf 0 -refs 1 -intra-refresh 1 -sc_threshold 0"},
    {"fragments.mp4", b_frames + " -movflags frag_keyframe+empty_moov"},
    {"b.mkv", b_frames},
    {"b.avi", b_frames},
    {"p.avi", x264 + " -g 16 -bf 0"},
    {"b.ts", b_frames},
    {"b.h264", b_frames, false},
    {"hevc.mov", x265 + " -pix_fmt yuv420p10le"},
    {"mpeg4.avi", "-c:v mpeg4 -q:v 2 -bf 2 -g 15"},
    {"jpeg.avi", "-c:v mjpeg -q:v 2"},
    {"intra.mp4", x264 + " -g 1"},
    {"vp9.webm", "-c:v libvpx-vp9 -pix_fmt yuv420p -deadline realtime -cpu-used 8 -g 16"},
    {"raw.y4m", "-pix_fmt yuv420p"},
};

bool same_picture(const VideoFrame& a, const VideoFrame& b) {
  return a.index == b.index && !a.damaged && cv::norm(a.luma, b.luma, cv::NORM_INF) == 0.0;
}

void check_any_range(const VideoSource& video, const std::vector<VideoFrame>& all) {
  std::vector<int> firsts(all.size());
  for (int i = 0; i < std::ssize(all); ++i) firsts[i] = i;
  std::shuffle(firsts.begin(), firsts.end(), std::mt19937(1));
  for (const int first : firsts) {
    CAPTURE(first);
    const int last = std::min(first + first % 4, static_cast<int>(all.size()) - 1);
    const auto part = read_all(video, {first, last}, Decoding::exact, first % 7 == 0 ? 3 : 1);
    REQUIRE(std::ssize(part) == last - first + 1);
    for (int i = first; i <= last; ++i) REQUIRE(same_picture(part[i - first], all[i]));
  }
}

void check_shortcuts(const VideoSource& video, const std::vector<VideoFrame>& all) {
  int previous = 4;
  for (const VideoFrame& frame : read_all(video, {5, 1000}, Decoding::coarse)) {
    CHECK(number_shown(frame) == number_shown(all[frame.index]));
    CHECK(!frame.damaged);
    CHECK(frame.index - previous <= 4);
    previous = frame.index;
  }
  CHECK(previous == all.back().index);
  const auto keys = read_all(video, {0, 1000}, Decoding::key_frames);
  CHECK(std::ssize(keys) == std::ranges::count(video.info().frames, true, &FrameEntry::key));
  for (const VideoFrame& frame : keys) CHECK(same_picture(frame, all[frame.index]));
}

}  // namespace

TEST_CASE(
    "a GIF's frames are the same from any starting point, and its delays give no capture rate") {
  const Clips clips;
  // Delays of 4; of 3, 4, 3; of 2, 1, 2; and of 1 hundredth of a second.
  for (const int rate_hz : {25, 30, 60, 100}) {
    CAPTURE(rate_hz);
    const auto video = open_video(clips.make(
        "a.gif", "-vf 'split[a][b];[a]palettegen[p];[b][p]paletteuse'", std::to_string(rate_hz)));
    const VideoInfo& info = video->info();
    CHECK(info.findings.empty());
    CHECK(!info.capture_rate_hz);
    CHECK(info.playback_rate_hz == doctest::Approx(rate_hz));
    // 25 frames/s could be 24 or 28 with each delay rounded; delays that vary pin the rate down.
    CHECK((info.playback_rate_u_hz > 0.05 * rate_hz) == (100 % rate_hz == 0));
    const auto all = read_all(*video);
    REQUIRE(all.size() == clip_frames);
    for (const VideoFrame& frame : all) CHECK(number_shown(frame) == frame.index);
    check_any_range(*video, all);
    check_shortcuts(*video, all);
  }
}

TEST_CASE("frames count in display order, and are the same from any starting point") {
  const Clips clips;
  for (const Storage& storage : storages) {
    CAPTURE(storage.name);
    const auto video = open_video(clips.make(storage.name, storage.options));
    CHECK(video->info().findings.empty());
    CHECK(video->info().capture_rate_hz.value_or(0.0) == doctest::Approx(storage.timed ? 240 : 0));
    const auto all = read_all(*video);
    REQUIRE(all.size() == clip_frames);
    for (int i = 0; i < clip_frames; ++i) REQUIRE(number_shown(all[i]) == i);
    check_any_range(*video, all);
    check_shortcuts(*video, all);
  }
}

TEST_CASE("coarse decoding leaves out what it can") {
  const Clips clips;
  for (const auto& path : {clips.make("b.mp4", b_frames), clips.make("j.avi", "-c:v mjpeg")}) {
    CHECK(read_all(*open_video(path), {0, 1000}, Decoding::coarse).size() < clip_frames * 2 / 3);
  }
}

TEST_CASE("an edit list hides frames, and is no damage") {
  const Clips clips;
  const auto whole = clips.make("whole.mp4", b_frames, "30");
  ffmpeg(fmt::format("-ss 0.7 -i {} -c copy {}", whole.string(), (clips / "cut.mp4").string()));
  const auto video = open_video(clips / "cut.mp4");
  const auto all = read_all(*video);
  REQUIRE(all.size() == clip_frames - 21);
  CHECK(number_shown(all[0]) == 21);
  CHECK(video->info().hidden_frames == 21 - 16);
  CHECK(video->info().findings.empty());
  check_any_range(*video, all);
  check_shortcuts(*video, all);
}

TEST_CASE("a file that is cut short gives its whole frames and a finding") {
  const Clips clips;
  for (const Storage& storage : {Storage{"a.mp4", b_frames + " -movflags +faststart"},
                                 {"a.mkv", b_frames},
                                 {"a.ts", b_frames},
                                 {"a.avi", "-c:v rawvideo -pix_fmt bgr24"},
                                 {"a.mov", "-c:v mjpeg -movflags +faststart"}}) {
    const auto path = clips.make(storage.name, storage.options);
    const auto size = std::filesystem::file_size(path);
    for (const double share : {0.701, 0.652, 0.553}) {
      CAPTURE(storage.name);
      CAPTURE(share);
      std::filesystem::resize_file(path, static_cast<std::uintmax_t>(size * share) | 1);
      const auto video = open_video(path);
      const Finding* damage = finding_of(video->info(), FindingKind::damaged_file);
      REQUIRE(damage != nullptr);
      CHECK(video->info().findings.size() == 1);
      const auto all = read_all(*video);
      CHECK(all.size() >= 10);
      CHECK(damage->figures.at("frames_read") == all.size());
      if (storage.name != "a.ts") {
        CHECK(damage->figures.at("frames_expected") == doctest::Approx(clip_frames).epsilon(0.05));
      }
      for (const VideoFrame& frame : all)
        CHECK((number_shown(frame) == frame.index && !frame.damaged));
    }
  }
}

TEST_CASE("damage marks every frame that it changes, up to the next key frame") {
  const Clips clips;
  for (const Storage& storage :
       {Storage{"a.mp4", b_frames}, {"a.mov", x265 + " -pix_fmt yuv420p"}}) {
    const auto path = clips.make(storage.name, storage.options);
    const auto sound = read_all(*open_video(path));
    std::string bytes = contents_of(path);
    const std::size_t pictures_end = bytes.rfind("moov");
    bytes.replace(pictures_end * 6 / 10, 300, 300, '\0');
    const auto video = open_video(clips.write("spoiled.mp4", bytes));
    for (const int threads : {1, 3}) {
      CAPTURE(storage.name);
      CAPTURE(threads);
      const auto all = read_all(*video, {0, 1000}, Decoding::exact, threads);
      REQUIRE(all.size() == clip_frames);
      const auto damaged = std::ranges::count(all, true, &VideoFrame::damaged);
      CHECK(damaged > 0);
      CHECK(damaged <= 36);
      for (int i = 0; i < clip_frames; ++i)
        CHECK((all[i].damaged || same_picture(all[i], sound[i])));
    }
  }
}

TEST_CASE("a sector of zeros is reported on opening, whether or not it decodes") {
  const Clips clips;
  const auto path = clips.make("a.mp4", x264 + " -vf noise=alls=40:allf=t -g 16 -bf 0 -crf 10");
  CHECK(open_video(path)->info().findings.empty());
  std::string bytes = contents_of(path);
  bytes.replace(bytes.size() / 2, 512, 512, '\0');
  const auto video = open_video(clips.write("spoiled.mp4", bytes));
  const Finding* damage = finding_of(video->info(), FindingKind::damaged_file);
  REQUIRE(damage != nullptr);
  const auto all = read_all(*video);
  CHECK(std::ranges::find(all, true, &VideoFrame::damaged) - all.begin() ==
        damage->figures.at("first_bad_frame"));
}

TEST_CASE("B-frames that are shown before the first key frame count, in any container") {
  const auto canon = shared_file("real/cameras/canon240_metal_projectile_45.mp4");
  if (!canon) return;
  CHECK(open_video(*canon)->info().frames.size() == 630);
  const ScratchFolder folder;
  for (const std::string name : {"a.ts", "a.mkv", "a.avi"}) {
    CAPTURE(name);
    ffmpeg(fmt::format("-i {} -c copy -frames:v 45 {}", canon->string(), (folder / name).string()));
    const auto video = open_video(folder / name);
    const auto all = read_all(*video);
    REQUIRE(all.size() == 45);
    CHECK(video->info().frames[2].key);
    check_any_range(*video, all);
  }
}

}  // namespace slipfit::testing
