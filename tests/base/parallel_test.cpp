#include "base/parallel.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <string>
#include <vector>

namespace slipfit {
namespace {

TEST_CASE("nested loops run every job once, on no more threads than allowed") {
  for (const int threads : {1, 5, 2}) {
    set_thread_limit(threads);
    std::vector<int> runs(1200);
    std::atomic<int> running = 0;
    std::atomic<bool> too_many = false;
    parallel_for(40, [&](std::size_t outer) {
      parallel_for(30, [&](std::size_t inner) {
        if (++running > threads) too_many = true;
        ++runs[outer * 30 + inner];
        --running;
      });
    });
    CHECK(std::count(runs.begin(), runs.end(), 1) == 1200);
    CHECK(!too_many);
  }
}

TEST_CASE("the first failing job's error comes back, whatever the number of threads") {
  for (const int threads : {1, 4}) {
    set_thread_limit(threads);
    const auto job = [](std::size_t index) {
      if (index >= 7) throw std::runtime_error(std::to_string(index));
    };
    CHECK_THROWS_WITH(parallel_for(100, job), "7");
  }
}

}  // namespace
}  // namespace slipfit
