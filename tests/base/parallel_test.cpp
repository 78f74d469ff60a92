#include "base/parallel.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "base/cancel.h"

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

TEST_CASE("a job that waits for its own loop takes on no other job, which might need its lease") {
  set_thread_limit(6);
  static thread_local bool holds_lease = false;
  std::atomic<int> nested = 0;
  for (int round = 0; round < 40; ++round) {
    parallel_for(3, [&](std::size_t) {
      parallel_for(6, [&](std::size_t) {
        if (holds_lease) ++nested;
        holds_lease = true;
        parallel_for(3, [](std::size_t i) {
          std::this_thread::sleep_for(std::chrono::microseconds(200 * i));
        });
        holds_lease = false;
      });
    });
  }
  CHECK(nested == 0);
}

TEST_CASE("a stop reaches nested jobs on other threads, and ends with its scope") {
  for (const int threads : {1, 4}) {
    set_thread_limit(threads);
    std::atomic<int> runs = 0;
    std::stop_source source;
    const auto work = [&] {
      parallel_for(4, [&](std::size_t) {
        parallel_for(100, [&](std::size_t) {
          source.request_stop();
          ++runs;
        });
      });
    };
    {
      const StopScope scope(source.get_token());
      CHECK_THROWS_AS(work(), Stopped);
    }
    CHECK(runs.exchange(0) <= threads);
    work();
    CHECK(runs == 400);
  }
}

}  // namespace
}  // namespace slipfit
