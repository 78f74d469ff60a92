// What else than the stated experiment may explain a ladder's track.
#pragma once

#include <vector>

#include "calibration/validation/hypothesis.h"

namespace slipfit::ladder {

// Another frame rate. It is the first of `hypotheses`.
[[nodiscard]] Hypothesis another_rate();

// `problem` must outlive them.
[[nodiscard]] std::vector<Hypothesis> hypotheses(const Problem& problem);

}  // namespace slipfit::ladder
