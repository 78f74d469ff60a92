// Robust statistics of one column of numbers.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace slipfit {

[[nodiscard]] std::vector<double> present(const std::vector<std::optional<double>>& numbers);
[[nodiscard]] std::vector<double> steps_of(std::span<const double> values);
[[nodiscard]] bool are_whole(std::span<const double> values);

// Of the steps that are not 0, the share that rise.
[[nodiscard]] double rising_fraction(std::span<const double> values);

// A running median, which takes out typos and leaves a monotonic series as it is, save its ends.
[[nodiscard]] std::vector<double> despiked(std::span<const double> values);

// The last decimal place that the largest values were written to.
[[nodiscard]] double last_place(std::span<const double> values);

// The largest step that all differences are multiples of, such as 0.5; at least `last_place`.
[[nodiscard]] double common_step(std::span<const double> values);

}  // namespace slipfit
