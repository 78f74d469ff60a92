// Whether the ladder stands. The sign of phi'' cannot tell: with a heavy top and a rough floor the
// sliding equations turn singular for a body that simply stands.
#pragma once

#include <optional>

#include "model/systems/ladder_body.h"

namespace slipfit {

struct LadderStance {
  LadderBody<double> body;
  double angle_rad = 0.0;
  double floor_tilt_rad = 0.0;
};

// Whether reactions exist, inside both friction cones, that hold the body.
[[nodiscard]] bool stands(const LadderStance& stance, double mu_floor, double mu_wall);

// The least coefficient, the same at floor and wall, that holds the body. Empty if none does.
[[nodiscard]] std::optional<double> sticking_limit(const LadderStance& stance);

}  // namespace slipfit
