// The readings that a fit uses, and what is known of their errors beforehand.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "calibration/fit/problem.h"

namespace slipfit {

struct Instant {
  double time_s = 0.0;  // On the stated clock, from Problem::origin_s.
  double readout_share = 0.0;
};

struct Reading {
  std::size_t row = 0;      // Of the measurement.
  std::size_t instant = 0;  // Index into Samples::instants.
  int frame = 0;
  double time_s = 0.0;  // As its instant's.
  double value = 0.0;
  double spread = 1.0;  // Its sigma over that of a typical reading of its channel.
};

struct ChannelSamples {
  std::size_t first = 0;  // Indices into Samples::all.
  std::size_t end = 0;
  double min_sigma = 0.0;  // No reading is better than this, whatever the residuals say.
  double drift = 0.0;      // As in ChannelScale, with the rounding's part.

  [[nodiscard]] std::size_t size() const { return end - first; }
};

struct Samples {
  std::shared_ptr<const Problem> problem;
  std::vector<std::size_t> rows;
  std::vector<Instant> instants;  // One for each of `rows`.
  std::vector<Reading> all;       // Channel by channel, each in order of time.
  std::vector<ChannelSamples> channels;

  [[nodiscard]] std::size_t size() const { return all.size(); }
  const Reading& operator[](std::size_t i) const { return all[i]; }
  // Of the first `count` rows.
  [[nodiscard]] Samples head(std::size_t count) const;
};

[[nodiscard]] Instant instant_of(const Problem& problem, std::size_t row);

// `rows` rise.
[[nodiscard]] Samples samples_of(std::shared_ptr<const Problem> problem,
                                 std::vector<std::size_t> rows);
// Of those of the problem's rows that have a reading.
[[nodiscard]] Samples samples_of(std::shared_ptr<const Problem> problem);

}  // namespace slipfit
