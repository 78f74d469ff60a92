#include "app/cli/interrupts.h"

#include <atomic>
#include <csignal>
#include <thread>

namespace slipfit::cli {
namespace {

std::atomic<int> received_signal = 0;

}  // namespace

// A thread waits for the signals, since a handler may not call request_stop().
std::stop_token stop_on_interrupt() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, number);  // As under nohup.
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  const std::stop_source source;
  std::thread([signals, source] {
    for (int number = 0; sigwait(&signals, &number) == 0;) {
      received_signal = number;
      if (!source.request_stop()) exit_if_interrupted();
    }
  }).detach();
  return source.get_token();
}

void exit_if_interrupted() {
  if (received_signal == 0) return;
  sigset_t signals;
  sigfillset(&signals);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(received_signal);
}

}  // namespace slipfit::cli
