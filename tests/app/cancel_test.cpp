#include <doctest/doctest.h>

#include "slipfit/slipfit.h"
#include "tests/test_files.h"

namespace slipfit {
namespace {

TEST_CASE("a batch that is stopped midway is no batch with a failed input, and writes nothing") {
  const testing::ScratchFolder scratch;
  const std::stop_source source;
  double furthest = 0.0;
  const AnalyzeOptions options{.inputs = {"examples/table1.csv", "examples/bench.mp4"},
                               .output_folder = scratch / "out",
                               .progress =
                                   [&](double share) {
                                     furthest = share;
                                     if (share > 0.02) source.request_stop();
                                   },
                               .stop = source.get_token()};
  CHECK_THROWS_AS(analyze(options), Cancelled);
  CHECK(furthest < 0.9);
  CHECK(std::filesystem::is_empty(scratch.path()));
}

TEST_CASE("a map that is stopped writes nothing, and the next call is not stopped") {
  const testing::ScratchFolder scratch;
  const std::stop_source source;
  BasinOptions options{.x_axis = "phi0=0:1:2",
                       .y_axis = "rate0=0:1:2",
                       .output_folder = scratch / "out",
                       .progress = [&](double) { source.request_stop(); },
                       .stop = source.get_token()};
  CHECK_THROWS_AS(basins(options), Cancelled);
  CHECK(std::filesystem::is_empty(scratch.path()));
  options.stop = {};
  CHECK(std::filesystem::exists(basins(options).report));
}

}  // namespace
}  // namespace slipfit
