// The rows of a ladder's track that show its fall.
#pragma once

#include <span>
#include <vector>

#include "calibration/fit/samples.h"

namespace slipfit::ladder {

// Without a long wait before the motion, and without what follows once the ball stops or turns
// back. Thinned evenly if there are very many. Empty if nothing moves.
[[nodiscard]] Samples samples_in_motion(const std::shared_ptr<const Problem>& problem);

// The displacements with single wild values replaced by a neighbour's.
[[nodiscard]] std::vector<double> median_filtered(std::span<const Reading> samples);

}  // namespace slipfit::ladder
