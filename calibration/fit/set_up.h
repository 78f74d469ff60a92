// From a measurement and the user's words to a Problem.
#pragma once

#include <memory>

#include "calibration/fit/fit_model.h"

namespace slipfit {

// The symbols that `rig.fit.symbols` names. Throws InputError for one that cannot be fitted.
[[nodiscard]] std::vector<std::size_t> symbols_to_fit(std::span<const Symbol> symbols,
                                                      const Rig& rig);

// Completes a problem whose fields up to `follow` are set. Throws InputError.
[[nodiscard]] std::shared_ptr<const Problem> set_up(Problem problem);

// The share by which a given rate contradicts the video's own, or 0. No camera's clock is off by a
// few per cent, so such a rate was more likely chosen to make the motion fit, unless it comes with
// its uncertainty.
[[nodiscard]] double rate_discrepancy(const Problem& problem);

}  // namespace slipfit
