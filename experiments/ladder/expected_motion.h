// What the ladder's lower ball can do, for reading tables that leave things unsaid.
#pragma once

#include "acquisition/tables/table_request.h"

namespace slipfit {

[[nodiscard]] ExpectedMotion expected_ladder_motion(const Rig& rig);

}  // namespace slipfit
