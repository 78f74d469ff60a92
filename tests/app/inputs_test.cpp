#include "app/inputs.h"

#include <doctest/doctest.h>
#include <sys/stat.h>

#include "base/input_error.h"
#include "tests/test_files.h"

namespace slipfit {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;
using testing::ScratchFolder;

Names names_of(const std::vector<fs::path>& paths) {
  Names names;
  for (const Input& input : list_inputs(paths)) names.push_back(input.name);
  return names;
}

void add_images(const ScratchFolder& scratch, const std::string& folder) {
  fs::create_directories(scratch / folder);
  for (int i = 0; i < 30; ++i) scratch.write(folder + "/f" + std::to_string(i) + ".png", "x");
}

TEST_CASE("a folder gives its videos in numeric order, and not what lies beside them") {
  const ScratchFolder scratch;
  for (const char* name :
       {"run10.mp4", "run2.MOV", "._run2.MOV", "rig.toml", "notes.txt", "1.jpg"}) {
    scratch.write(name, "x");
  }
  add_images(scratch, "run3");
  CHECK(names_of({scratch.path()}) == Names{"run2.MOV", "run3", "run10.mp4"});
}

TEST_CASE("a camera's small copy of a video is no second input") {
  const ScratchFolder scratch;
  for (const char* name : {"GX01.MP4", "GL01.LRV"}) fs::copy("examples/bench.mp4", scratch / name);
  CHECK(names_of({scratch.path()}) == Names{"GX01.MP4"});
}

TEST_CASE("a folder without videos gives its tables, and not a spreadsheet's lock file") {
  const ScratchFolder scratch;
  for (const char* name : {"b.xlsx", "~$b.xlsx", "a.csv"}) scratch.write(name, "x");
  CHECK(names_of({scratch.path()}) == Names{"a.csv", "b.xlsx"});
}

TEST_CASE("a folder of images is one input, with or without a slash or a note") {
  const ScratchFolder scratch;
  add_images(scratch, "clip");
  scratch.write("clip/notes.txt", "x");
  CHECK(names_of({scratch / "clip"}) == Names{"clip"});
  CHECK(names_of({scratch / "clip/"}) == Names{"clip"});
}

TEST_CASE("inputs of one name are told apart by their folders") {
  CHECK(names_of({"mon/dry/a.mp4", "tue/dry/a.mp4", "tue/oil/a.mp4", "tue/b.mp4"}) ==
        Names{"mon/dry/a.mp4", "tue/dry/a.mp4", "oil/a.mp4", "b.mp4"});
  CHECK(names_of({"a.mp4", "./a.mp4"}) == Names{"a.mp4", "a.mp4"});
}

TEST_CASE("a missing file, an empty one and a pipe are refused by name") {
  const ScratchFolder scratch;
  scratch.write("empty", "");
  REQUIRE(mkfifo((scratch / "pipe").c_str(), 0600) == 0);
  for (const char* name : {"missing", "empty", "pipe"}) {
    CHECK_THROWS_WITH_AS(check_is_readable(scratch / name), doctest::Contains(name), InputError);
  }
}

}  // namespace
}  // namespace slipfit
