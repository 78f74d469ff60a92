// Cancels work without each stage passing a token on: a scope holds it for its thread, and
// parallel_for carries it to its jobs.
#pragma once

#include <stop_token>

namespace slipfit {

// No std::exception, so that code which records a failure and goes on cannot swallow it.
struct Stopped {};

// Makes `token` this thread's for its lifetime. One that can never stop leaves the outer in force.
class StopScope {
 public:
  explicit StopScope(std::stop_token token);
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;
  ~StopScope();

 private:
  std::stop_token outer_;
};

[[nodiscard]] std::stop_token current_stop_token();

// Throws Stopped if this thread's token asks for it. Cheap enough to call for each frame or solve.
void throw_if_stopped();

}  // namespace slipfit
