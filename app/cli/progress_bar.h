#pragma once

#include <chrono>
#include <string>

#include "slipfit/slipfit.h"

namespace slipfit::cli {

// As in "[######------------]  33 %  1:05 left".
[[nodiscard]] std::string progress_line(double share_done, double elapsed_s);

// Draws on standard error if that is a terminal, and wipes itself at the end.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  [[nodiscard]] Progress callback();

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point started_ = Clock::now();
  Clock::time_point drawn_ = started_;
};

}  // namespace slipfit::cli
