#include "acquisition/sha256.h"

#include <doctest/doctest.h>

#include "base/input_error.h"
#include "tests/test_files.h"

namespace slipfit {
namespace {

TEST_CASE("digests match the examples of FIPS 180") {
  CHECK(sha256_of_text("abc") ==
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  const testing::ScratchFolder scratch;
  CHECK(sha256_of_path(scratch.write("million", std::string(1'000'000, 'a'))) ==
        "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
  CHECK_THROWS_AS((void)sha256_of_path(scratch / "missing"), InputError);
}

TEST_CASE("a folder's digest is that of its checksum list") {
  const testing::ScratchFolder scratch;
  scratch.write("b", "2");
  scratch.write("a", "1");
  CHECK(sha256_of_path(scratch.path()) ==
        sha256_of_text(sha256_of_text("1") + "  a\n" + sha256_of_text("2") + "  b\n"));
}

}  // namespace
}  // namespace slipfit
