// The mean of several launches' values, when the launches themselves may differ.
#pragma once

#include <span>
#include <vector>

namespace slipfit {

// Errors that all launches share are left out of `u`, and added after pooling.
struct OwnValue {
  double value = 0.0;
  double u = 0.0;  // Positive.
};

struct Pooled {
  double value = 0.0;
  std::vector<double> weights;      // They sum to 1.
  double between_sd = 0.0;          // Of the launches' true values (Paule and Mandel).
  double u_within = 0.0;            // What the launches' own uncertainties leave in the mean.
  double u_between = 0.0;           // What their scatter adds.
  double degrees_of_freedom = 0.0;  // Of those two together: one less than the launches.
  bool scatters = false;            // The launches differ by more than their uncertainties.

  [[nodiscard]] double u() const;
};

// `values` is not empty.
[[nodiscard]] Pooled pool(std::span<const OwnValue> values);

}  // namespace slipfit
