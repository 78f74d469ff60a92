#include "base/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <opencv2/core/utility.hpp>
#include <optional>
#include <utility>

#include "base/cancel.h"

namespace slipfit {
namespace {

std::atomic<int> chosen_limit = 0;
thread_local bool is_within_job = false;

// Hands out the jobs in order, which tbb::parallel_for would not: so every job before a failed one
// has been started, and the error that wins does not depend on the threads.
class Loop {
 public:
  Loop(std::size_t count, const std::function<void(std::size_t)>& job) : count_(count), job_(job) {}

  void run(std::size_t threads) {
    tbb::task_group helpers;
    for (std::size_t i = 1; i < threads; ++i) helpers.run([this] { take_jobs(); });
    take_jobs();
    helpers.wait();
    throw_if_stopped();
    if (error_) std::rethrow_exception(error_);
  }

 private:
  void take_jobs() {
    const StopScope scope(stop_);
    const bool was_within_job = std::exchange(is_within_job, true);
    for (std::size_t index = next_++; index < count_ && !stop_.stop_requested(); index = next_++) {
      try {
        job_(index);
      } catch (...) {
        next_ = count_;
        const std::lock_guard lock(mutex_);
        if (!error_ || index < failed_job_) {
          error_ = std::current_exception();
          failed_job_ = index;
        }
      }
    }
    is_within_job = was_within_job;
  }

  std::size_t count_;
  const std::function<void(std::size_t)>& job_;
  std::stop_token stop_ = current_stop_token();
  std::atomic<std::size_t> next_ = 0;
  std::mutex mutex_;
  std::exception_ptr error_;
  std::size_t failed_job_ = 0;
};

}  // namespace

void set_thread_limit(int threads) {
  static std::mutex mutex;
  static std::optional<tbb::global_control> control;
  const std::lock_guard lock(mutex);
  chosen_limit = threads;
  control.reset();
  if (threads > 0) control.emplace(tbb::global_control::max_allowed_parallelism, threads);
}

int thread_limit() {
  static const int cores = cv::getNumberOfCPUs();  // Unlike oneTBB, heeds a container's quota.
  const int chosen = chosen_limit;
  return chosen > 0 ? chosen : cores;
}

// A caller that waits for its jobs must take on no others: it may hold a lock or a memory lease
// that they would wait for. So a nested loop is isolated, and an outermost one has an arena to
// itself, in which its caller can still help with the loops that its jobs start.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job) {
  const int limit = thread_limit();
  const std::size_t threads = std::min<std::size_t>(count, limit);
  if (threads <= 1) {
    for (std::size_t index = 0; index < count; ++index) {
      throw_if_stopped();
      job(index);
    }
    return;
  }
  const auto run = [&] { Loop(count, job).run(threads); };
  if (is_within_job) return tbb::this_task_arena::isolate(run);
  thread_local std::optional<tbb::task_arena> arena;
  if (!arena || arena->max_concurrency() != limit) arena.emplace(limit);
  arena->execute(run);
}

}  // namespace slipfit
