// Spreads independent jobs over the cores.
#pragma once

#include <cstddef>
#include <functional>

namespace slipfit {

// The most threads that work at once in this process; 0 stands for every core.
void set_thread_limit(int threads);
[[nodiscard]] int thread_limit();

// Runs job(0) to job(count - 1), starting them in that order, on this thread and on any cores
// that are idle or fall idle meanwhile. Calls may nest. Each job writes only its own result, so
// results do not depend on the number of threads. If jobs throw, the error of the first of them is
// rethrown once the running ones have ended. The jobs share the caller's StopScope.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job);

}  // namespace slipfit
