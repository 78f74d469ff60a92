#include "reports/output_files.h"

#include <doctest/doctest.h>
#include <sys/resource.h>

#include <csignal>

#include "base/input_error.h"
#include "tests/test_files.h"

namespace slipfit {
namespace {

namespace fs = std::filesystem;
using testing::contents_of;
using testing::ScratchFolder;

auto entries_in(const fs::path& folder) {
  return std::distance(fs::directory_iterator(folder), fs::directory_iterator());
}

TEST_CASE("files and their folders are made, and nothing else is left") {
  const ScratchFolder scratch;
  write_files(scratch / "out", {{"figures/a.svg", "one"}, {"results.json", "two"}});
  CHECK(contents_of(scratch / "out/figures/a.svg") == "one");
  CHECK(contents_of(scratch / "out/results.json") == "two");
  CHECK(entries_in(scratch / "out") == 2);
}

TEST_CASE("a disk that fills up leaves the earlier files whole") {
  const ScratchFolder scratch;
  write_files(scratch.path(), {{"small", "old"}, {"large", "old"}});

  rlimit before = {};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit tight = {.rlim_cur = 1000, .rlim_max = before.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  std::string remedy;
  try {
    write_files(scratch.path(), {{"small", "new"}, {"large", std::string(5000, 'x')}});
  } catch (const InputError& error) {
    remedy = error.remedy();
  }
  setrlimit(RLIMIT_FSIZE, &before);

  CHECK(remedy.starts_with("Free some space"));
  CHECK(contents_of(scratch / "small") == "old");
  CHECK(contents_of(scratch / "large") == "old");
  CHECK(entries_in(scratch.path()) == 2);
}

TEST_CASE("a folder in a file's place is noticed before anything is replaced") {
  const ScratchFolder scratch;
  scratch.write("first", "old");
  fs::create_directory(scratch / "second");
  CHECK_THROWS_AS(write_files(scratch.path(), {{"first", "new"}, {"second", "new"}}), InputError);
  CHECK(contents_of(scratch / "first") == "old");
}

TEST_CASE("a link is neither written through nor replaced") {
  const ScratchFolder scratch;
  fs::create_symlink(scratch.write("real", "old"), scratch / "link");
  CHECK_THROWS_AS(write_file(scratch / "link", "new"), InputError);
  CHECK(fs::is_symlink(scratch / "link"));
  CHECK(contents_of(scratch / "real") == "old");
}

TEST_CASE("an output folder below a file is refused at once, and a new one is not yet made") {
  const ScratchFolder scratch;
  CHECK_THROWS_AS(check_is_writable(scratch.write("file", "") / "out", "a"), InputError);
  check_is_writable(scratch / "new/out", "a");
  CHECK(!fs::exists(scratch / "new"));
}

}  // namespace
}  // namespace slipfit
