// Turns Ctrl-C, SIGTERM and SIGHUP into a request to stop. A second one ends the program at once.
#pragma once

#include <stop_token>

namespace slipfit::cli {

// Call once, before any other thread is started.
[[nodiscard]] std::stop_token stop_on_interrupt();

// Ends the program by the signal that came, if one did, so that a shell's loop ends too.
void exit_if_interrupted();

}  // namespace slipfit::cli
