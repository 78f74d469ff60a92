#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <opencv2/core/utility.hpp>
#include <thread>
#include <vector>

namespace slipfit {
namespace {

// One call of parallel_for.
struct Loop {
  const std::function<void(std::size_t)>& job;
  std::size_t count = 0;
  const Loop* parent = nullptr;  // The loop whose job made the call.
  std::size_t started = 0;
  std::size_t running = 0;
  std::size_t failed_job = 0;
  std::exception_ptr error;

  bool has_job_to_start() const { return started < count && !error; }
  bool is_within(const Loop& outer) const {
    return this == &outer || (parent != nullptr && parent->is_within(outer));
  }
};

thread_local const Loop* current_loop = nullptr;
std::atomic<int> chosen_limit = 0;

class Pool {
 public:
  ~Pool() {
    {
      const std::lock_guard lock(mutex_);
      closing_ = true;
    }
    changed_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }

  void run(Loop& loop) {
    std::unique_lock lock(mutex_);
    while (static_cast<int>(workers_.size()) + 1 < thread_limit()) {
      workers_.emplace_back([this, rank = static_cast<int>(workers_.size()) + 1] { work(rank); });
    }
    loops_.push_back(&loop);
    changed_.notify_all();
    while (loop.has_job_to_start() || loop.running > 0) {
      // Only this loop's own work is taken on: another's could keep the caller waiting for long.
      if (Loop* open = oldest_open_loop(&loop)) {
        run_next_job(*open, lock);
      } else {
        changed_.wait(lock);
      }
    }
    std::erase(loops_, &loop);
  }

 private:
  void work(int rank) {
    std::unique_lock lock(mutex_);
    while (!closing_) {
      if (Loop* open = rank < thread_limit() ? oldest_open_loop(nullptr) : nullptr) {
        run_next_job(*open, lock);
      } else {
        changed_.wait(lock);
      }
    }
  }

  Loop* oldest_open_loop(const Loop* within) const {
    const auto found = std::find_if(loops_.begin(), loops_.end(), [&](const Loop* loop) {
      return loop->has_job_to_start() && (within == nullptr || loop->is_within(*within));
    });
    return found == loops_.end() ? nullptr : *found;
  }

  void run_next_job(Loop& loop, std::unique_lock<std::mutex>& lock) {
    const std::size_t index = loop.started++;
    ++loop.running;
    lock.unlock();
    const Loop* const outer = current_loop;
    current_loop = &loop;
    std::exception_ptr error;
    try {
      loop.job(index);
    } catch (...) {
      error = std::current_exception();
    }
    current_loop = outer;
    lock.lock();
    if (error && (!loop.error || index < loop.failed_job)) {
      loop.error = error;
      loop.failed_job = index;
    }
    if (--loop.running == 0) changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Loop*> loops_;
  std::vector<std::thread> workers_;
  bool closing_ = false;
};

}  // namespace

void set_thread_limit(int threads) { chosen_limit = threads; }

int thread_limit() {
  static const int cores = cv::getNumberOfCPUs();  // Heeds affinity and a container's quota.
  const int chosen = chosen_limit;
  return chosen > 0 ? chosen : cores;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job) {
  static Pool pool;
  Loop loop{.job = job, .count = count, .parent = current_loop};
  pool.run(loop);
  if (loop.error) std::rethrow_exception(loop.error);
}

}  // namespace slipfit
