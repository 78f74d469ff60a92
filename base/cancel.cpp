#include "base/cancel.h"

#include <utility>

namespace slipfit {
namespace {

thread_local std::stop_token thread_stop_token;

}  // namespace

StopScope::StopScope(std::stop_token token) : outer_(thread_stop_token) {
  if (token.stop_possible()) thread_stop_token = std::move(token);
}

StopScope::~StopScope() { thread_stop_token = std::move(outer_); }

std::stop_token current_stop_token() { return thread_stop_token; }

void throw_if_stopped() {
  if (thread_stop_token.stop_requested()) throw Stopped();
}

}  // namespace slipfit
