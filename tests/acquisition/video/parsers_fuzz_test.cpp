// Seeded nonsense for the parsers that are written here. The sanitizers watch for the rest.
#include <cmath>
#include <limits>
#include <random>

#include "acquisition/video/mp4_boxes.h"
#include "acquisition/video/time_grid.h"
#include "tests/acquisition/video/clips.h"

namespace slipfit::testing {
namespace {

std::string small_box(const std::string& type, const std::string& contents) {
  const std::size_t size = contents.size() + 8;
  return std::string{0, 0, static_cast<char>(size >> 8), static_cast<char>(size)} + type + contents;
}

// Half of the new bytes are those that mean something in a size: 0, 1 and 255.
std::string spoiled_bytes(std::string bytes, int faults, std::mt19937& random) {
  constexpr char telling[] = {0, 1, '\xff'};
  for (int i = 0; i < faults; ++i) {
    const char byte = random() % 2 == 0 ? telling[random() % 3] : static_cast<char>(random());
    bytes[random() % bytes.size()] = byte;
  }
  if (random() % 4 == 0) bytes.resize(1 + random() % bytes.size());
  return bytes;
}

void check_read_or_refused(const std::filesystem::path& path) {
  try {
    const auto video = open_video(path);
    const VideoInfo& info = video->info();
    const auto count = static_cast<int>(info.frames.size());
    CHECK(std::isfinite(info.capture_rate_hz.value_or(0.0)));
    CHECK(std::ranges::adjacent_find(info.frames, std::greater_equal{}, &FrameEntry::tick) ==
          info.frames.end());
    int index = count / 2;
    for (const VideoFrame& frame : read_all(*video, {index, count})) {
      CHECK((frame.index == index++ && frame.luma.size() == cv::Size(info.width, info.height)));
    }
    CHECK(index == count);
  } catch (const InputError& error) {
    CHECK(!error.remedy().empty());
  }
}

}  // namespace

TEST_CASE("a box that is found in spoiled boxes is a part of the file") {
  const ScratchFolder folder;
  const std::string sound =
      small_box("ftyp", "isom") + small_box("moov", small_box("udta", small_box("smta", "mode")));
  CHECK(box_contents(folder.write("a", sound), {"moov", "udta", "smta"}, 99) == "mode");
  std::mt19937 random(5);
  for (int round = 0; round < 1500; ++round) {
    const std::string bytes = spoiled_bytes(sound, round % 5, random);
    const auto found = box_contents(folder.write("a", bytes), {"moov", "udta", "smta"}, 99);
    REQUIRE(bytes.find(found.value_or("")) != std::string::npos);
  }
}

TEST_CASE("any timestamps that do not fall give rising ticks and a finite rate") {
  std::mt19937_64 random(5);
  for (int round = 0; round < 3000; ++round) {
    std::vector<std::int64_t> stamps(random() % 70);
    const auto bits = static_cast<int>(random() % 64);
    for (std::int64_t& stamp : stamps) stamp = static_cast<std::int64_t>(random()) >> bits;
    if (round % 7 == 0) stamps.push_back(std::numeric_limits<std::int64_t>::max());
    std::ranges::sort(stamps);
    constexpr double units_s[] = {0.0, 1e-9, 1e-3, 1.0 / 600, 2e9};
    const TimeGrid grid = fit_time_grid(stamps, units_s[round % 5]);
    CAPTURE(round);
    REQUIRE(grid.ticks.size() == stamps.size());
    REQUIRE(std::ranges::adjacent_find(grid.ticks, std::greater_equal{}) == grid.ticks.end());
    REQUIRE((std::isfinite(grid.rate_hz) && grid.rate_hz >= 0.0));
  }
}

TEST_CASE("spoiled videos give every frame that they list, or are refused") {
  const Clips clips;
  std::mt19937 random(7);
  const std::string small = " -s 32x16 -g 16 -bf 2";  // So that most faults hit the container.
  for (const std::string name : {"a.mp4", "a.mkv", "a.ts", "a.avi", "a.h264"}) {
    const std::string sound = contents_of(clips.make(name, x264 + small));
    for (int round = 0; round < 60; ++round) {
      CAPTURE(name);
      CAPTURE(round);
      check_read_or_refused(clips.write("spoiled", spoiled_bytes(sound, 1 + round / 2, random)));
    }
  }
}

TEST_CASE("spoiled names of images and spoiled sidecars are read or refused") {
  const std::string sidecar = "Record Rate(fps) : 1000\nSave Step : 2\nShutter Speed(s) : 1/5000\n";
  const std::string pieces[] = {"-", "0", "7", "99999999999999999999", "_", "\xff"};
  std::mt19937 random(9);
  for (int round = 0; round < 100; ++round) {
    const ScratchFolder folder;
    folder.write("a.cih", spoiled_bytes(sidecar, round % 6, random));
    for (int image = 0; image < 12; ++image) {
      std::string name = "a";
      for (int i = 0; i < 1 + round % 3; ++i) name += pieces[random() % std::size(pieces)];
      folder.write(name + ".pgm", spoiled_bytes("P5 2 2 255 abcd", image % 2, random));
    }
    CAPTURE(round);
    check_read_or_refused(folder / "");
  }
}

}  // namespace slipfit::testing
