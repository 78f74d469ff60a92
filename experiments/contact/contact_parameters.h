// The compliant ladder's symbols, and the system that they describe.
#pragma once

#include <vector>

#include "calibration/symbols.h"
#include "model/systems/compliant_ladder.h"

namespace slipfit::contact {

[[nodiscard]] std::vector<Symbol> symbols();

// As Experiment::complete.
void complete(Settings& s);

// These take completed settings.
[[nodiscard]] CompliantLadder system_of(const Settings& s);
[[nodiscard]] bool starts_preloaded(const Settings& s);

// Throws InputError if it has no ringing, or one that cannot be integrated.
[[nodiscard]] CompliantLadder::Ringing ringing_of(const CompliantLadder& system, const Settings& s);

}  // namespace slipfit::contact
